#include "transformers/hoisting.h"

#include <unordered_map>

#include "expr/build.h"
#include "support/fault.h"

namespace ddfconv {
namespace {

/// A part up to this weight, such as TRIM(SPLIT_PART(a, '-', 2)), reads better repeated than named.
constexpr size_t kHeaviestCopy = 8;
constexpr size_t kCharactersPerNode = 16;
/// PostgreSQL takes 1,664 columns in a SELECT, so with each so many parts the next have to be twice as heavy.
constexpr size_t kPartsPerDoubling = 100;
/// Only copies of parts that have to stay in place add up to this.
constexpr size_t kHeaviestFormula = 4'000'000;

class Hoister {
 public:
  Hoister(bool all_windows, Scope& scope, const Hoist& hoist)
      : all_windows_(all_windows), scope_(scope), hoist_(hoist) {}

  ExprPtr Run(const ExprPtr& root) {
    if (IsLeaf(*root)) return root;
    Count(*root, 1, false);
    return Rebuild(root, false).expr;
  }

 private:
  struct Part {
    int copies = 0;
    bool within_window = false;
    std::vector<int> operand_copies;
    ExprPtr expr;
    size_t weight = 1;
  };

  void Count(const Expr& expr, int copies, bool within_window) {
    if (IsLeaf(expr)) return;
    const auto [entry, is_new] = parts_.try_emplace(&expr);
    Part& part = entry->second;
    part.copies += copies;
    const bool newly_within = within_window && !part.within_window && expr.has_window;
    part.within_window |= within_window;
    if (is_new) part.operand_copies = scope_.CopiesOfOperands(expr);
    if (!is_new && !newly_within) return;
    for (size_t i = 0; i < expr.operands.size(); ++i) {
      if (part.operand_copies[i] == 0) continue;
      Count(*expr.operands[i], is_new ? part.operand_copies[i] : 0,
            within_window || std::holds_alternative<Window>(expr.node));
    }
  }

  /// A part that cannot have a column is written once for each copy, and so is all that is `within_copies` of it.
  const Part& Rebuild(const ExprPtr& original, bool within_copies) {
    Part& part = parts_.at(original.get());
    if (part.expr) return part;
    const bool is_copied = part.copies > 1 || within_copies;
    size_t index = 0;
    part.expr = MapOperands(original, [&](const ExprPtr& operand) {
      const auto copies = static_cast<size_t>(part.operand_copies[index++]);
      if (copies == 0 && !IsLeaf(*operand)) return NullOf(operand->type);  // The dialect does not write it.
      if (IsLeaf(*operand)) {
        const auto* text = LiteralValue<std::string>(*operand);
        part.weight += copies * (1 + (text != nullptr ? text->size() / kCharactersPerNode : 0));
        return operand;
      }
      const Part& rebuilt = Rebuild(operand, is_copied && original->may_fail);
      part.weight += copies * rebuilt.weight;
      return rebuilt.expr;
    });
    if (part.weight > kHeaviestFormula)
      throw Fault("too-large", "the formula's SQL is over the limit of 4 million terms");
    const Expr& expr = *part.expr;
    const bool misplaced = std::holds_alternative<Window>(expr.node) && (all_windows_ || part.within_window);
    const bool costly = static_cast<double>(part.weight) > heaviest_copy_ || expr.has_window || expr.is_volatile;
    if (misplaced || (is_copied && costly && !expr.may_fail && !expr.has_aggregate)) {
      part.expr = hoist_(part.expr);
      part.weight = 1;
      if (++hoisted_ % kPartsPerDoubling == 0) heaviest_copy_ *= 2;
    }
    return part;
  }

  bool all_windows_;
  Scope& scope_;
  const Hoist& hoist_;
  std::unordered_map<const Expr*, Part> parts_;
  size_t hoisted_ = 0;
  double heaviest_copy_ = kHeaviestCopy;
};

}  // namespace

ExprPtr HoistParts(const ExprPtr& expr, bool all_windows, Scope& scope, const Hoist& hoist) {
  const bool has_fallback = IsCall(*expr, "coalesce") && expr->operands.size() == 2 && !IsLeaf(*expr->operands[0]);
  if (!has_fallback || expr->has_window || expr->has_aggregate) return Hoister(all_windows, scope, hoist).Run(expr);
  // The parts of a fallback are worked out only on the rows that need it, as they would be in place.
  ExprPtr first = Hoister(all_windows, scope, hoist).Run(expr->operands[0]);
  const Hoist where_needed = [&](const ExprPtr& part) {
    if (!IsLeaf(*first)) first = hoist(first);
    return WithType(hoist(If(Apply("is_null", {first}), part)), part->type);
  };
  const ExprPtr fallback = Hoister(all_windows, scope, where_needed).Run(expr->operands[1]);
  return NewExpr(expr->node, {first, fallback}, expr->type);
}

}  // namespace ddfconv
