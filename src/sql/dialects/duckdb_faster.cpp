#include "sql/dialects/duckdb_faster.h"

#include <algorithm>

#include "expr/build.h"
#include "expr/conjuncts.h"
#include "expr/decimals.h"
#include "expr/walk.h"
#include "sql/dialects/duckdb_decimals.h"
#include "sql/dialects/helpers.h"
#include "sql/regex/parser.h"
#include "support/text.h"

namespace ddfconv::sql {
namespace {

/// REPLACE costs more than reading a number, so only text that is none goes through it.
ExprPtr ReadPercentage(const ExprPtr& call, const Rewriter& faster) {
  if (!IsCall(*call, "parse_real") || !IsCall(*call->operands[0], "replace")) return nullptr;
  const ExprPtr replaced = faster(call->operands[0]);
  if (!SameExpr(*replaced->operands[1], *Text("%")) || !SameExpr(*replaced->operands[2], *Text("e-2"))) return nullptr;
  const ExprPtr& text = replaced->operands[0];
  const ExprPtr number = Apply("coalesce", {NativeCast(text, call->type), NativeCast(replaced, call->type)});
  return Apply("nullif", {UnlessUnderscored(text, number), Text("NaN")});
}

/// The text that the condition holds for only if it is a whole number in plain digits, or null.
ExprPtr DigitsCheckedBy(const ExprPtr& condition) {
  for (const ExprPtr& part : ConjunctsOf(condition)) {
    if (IsCall(*part, "regex_match") && TextAt(*part, 1) == kWholeNumberPattern) return part->operands[0];
  }
  return nullptr;
}

/// Where such a condition holds, the cast needs no guards. A real tells whether the number is within a small range.
ExprPtr CastDigits(const ExprPtr& value, const ExprPtr& condition) {
  constexpr double kLargestExactReal = 1e15;
  const ExprPtr digits = DigitsCheckedBy(condition);
  if (!digits) return value;
  const auto reads = [&](const Expr& call, std::string_view function) {
    return IsCall(call, function) && SameExpr(*call.operands[0], *digits);
  };
  return RewriteParts(value, [&](const ExprPtr& part) {
    const Exprs& of = part->operands;
    if (reads(*part, "parse_integer")) return NativeCast(digits, {.kind = TypeKind::kInteger});
    if (!IsCall(*part, "between") || !reads(*of[0], "parse_decimal") || IntegerAt(*of[0], 1) != 0 ||
        !IsLiteral(*of[1]) || !IsLiteral(*of[2]) || std::max(-of[1]->type.low, of[2]->type.high) > kLargestExactReal)
      return part;
    return NewExpr(part->node, {NativeCast(digits, {.kind = TypeKind::kReal}), of[1], of[2]}, part->type);
  });
}

ExprPtr ReadCheckedDigits(const ExprPtr& call, const Rewriter& faster) {
  const bool is_case = std::holds_alternative<Case>(call->node);
  const auto checks = [](const ExprPtr& condition) { return DigitsCheckedBy(condition) != nullptr; };
  if (is_case ? std::ranges::none_of(call->operands, checks) : !IsCall(*call, "and") || !checks(call)) return nullptr;
  Exprs operands = call->operands;
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!is_case || i % 2 == 1) operands[i] = CastDigits(operands[i], is_case ? call->operands[i - 1] : call);
    operands[i] = faster(operands[i]);
  }
  return NewExpr(call->node, std::move(operands), call->type);
}

/// One part of a GLOB pattern for each character that the node takes. False unless all are digits or separators.
bool AppendShape(const regex::Node& node, std::vector<std::string>& shape) {
  constexpr size_t kLongestShape = 32;
  if (shape.size() >= kLongestShape) return false;
  if (node.kind == regex::Kind::kRepeat && node.min == node.max) {
    for (int i = 0; i < node.min; ++i) {
      if (!AppendShape(node.Child(), shape)) return false;
    }
    return true;
  }
  if (node.kind != regex::Kind::kSet) return false;
  const size_t before = shape.size();
  if (node.set == regex::CharSet::Range('0', '9')) shape.emplace_back("[0-9]");
  for (const char separator : std::string_view("-/.: T")) {
    if (node.set == regex::CharSet::Of(separator)) shape.emplace_back(1, separator);
  }
  return shape.size() > before;
}

/// A date that is read from the start of a text, where that has a fixed shape, needs no regular expression.
ExprPtr ReadFixedShape(const ExprPtr& call, const Rewriter& faster) {
  const bool is_date = IsCall(*call, "to_date");
  const ExprPtr& parse = is_date ? call->operands[0] : call;
  if (!IsCall(*parse, "parse_timestamp") || !IsCall(*parse->operands[0], "regex_extract")) return nullptr;
  const Expr& start = *parse->operands[0];
  if (!Takes<2>(*parse) || !Takes<3>(start) || !Equals<2, 0>(start) || !TextAt(start, 1).starts_with("^[0-9]{"))
    return nullptr;
  std::vector<std::string> shape;
  const auto parts = regex::Parts(regex::ParsePattern(TextAt(start, 1).substr(1)).root, regex::Kind::kSequence);
  if (!std::ranges::all_of(parts, [&](const regex::Node& part) { return AppendShape(part, shape); })) return nullptr;

  const ExprPtr text = faster(start.operands[0]);
  const ExprPtr fitting = Apply("substring", {text, Integer(1), Integer(std::ssize(shape))});
  const ExprPtr moment = is_date && TextAt(*parse, 1) == "%Y-%m-%d" && TextAt(start, 1) == "^[0-9]{4}-[0-9]{2}-[0-9]{2}"
                             ? NativeCast(fitting, {.kind = TypeKind::kDate})
                             : Apply("parse_timestamp", {fitting, parse->operands[1]});
  return If(Apply("glob", {text, Text(JoinText(shape, "") + '*')}), is_date ? Apply("to_date", {moment}) : moment);
}

}  // namespace

ExprPtr FasterOnDuckDb(const ExprPtr& formula) {
  return Rebuild(formula, [&](const ExprPtr& part, const auto& walk) -> ExprPtr {
    if (IsLeaf(*part)) return part;
    const Rewriter operands = std::cref(walk);
    for (const auto rewrite : {ThroughNarrowDecimals, ReadPercentage, ReadCheckedDigits, ReadFixedShape}) {
      if (const ExprPtr faster = rewrite(part, operands)) return WithType(faster, part->type);
    }
    return MapOperands(part, walk);
  });
}

ExprPtr NativeCast(const ExprPtr& value, const Type& type) {
  return Apply("native_cast", {value, Text(TypeName(type))});
}

ExprPtr UnlessUnderscored(const ExprPtr& text, const ExprPtr& number) {
  return If(Apply("not", {Apply("contains", {text, Text("_")})}), number);
}

}  // namespace ddfconv::sql
