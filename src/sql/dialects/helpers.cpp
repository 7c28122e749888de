#include "sql/dialects/helpers.h"

#include <fmt/core.h>

#include <algorithm>

#include "expr/result_types.h"
#include "support/fault.h"
#include "support/text.h"

namespace ddfconv::sql {
namespace {

std::string Backslashed(std::string_view text, std::string_view quote, std::string_view also_named = {}) {
  constexpr std::string_view kNamed = "\t\n\r\\\v\f", kLetters = "tnr\\vf";
  std::string escaped = "'";
  for (const char c : text) {
    if (Contains(kNamed.substr(0, 4), {&c, 1}) || Contains(also_named, {&c, 1})) {
      escaped += {'\\', kLetters[kNamed.find(c)]};
    } else if (c == '\'') {
      escaped += quote;
    } else {
      // Spark would fill in ${a} even within a string.
      const bool as_code = static_cast<unsigned char>(c) < ' ' || c == '\x7F' || (c == '{' && escaped.back() == '$');
      escaped += as_code ? fmt::format("\\u{:04X}", int{c}) : std::string(1, c);
    }
  }
  return escaped + "'";
}

}  // namespace

bool HasFloating(const Expr& call) { return IsFloating(result::Common(call.operands)); }

bool IsAlphabetic(const Expr& call) {
  return std::ranges::any_of(call.operands,
                             [](const ExprPtr& operand) { return IsCall(*operand, "alphabetic_order"); });
}

bool IsWindow(const Expr& call) { return std::holds_alternative<Window>(call.node); }

bool IsMedian(const Expr& call) { return LiteralNumber(*call.operands[1]) == 0.5; }

const std::string& TextAt(const Expr& call, size_t index) {
  const auto* text = LiteralValue<std::string>(*call.operands.at(index));
  if (text == nullptr) throw Fault("unsupported-function", "a pattern or a format has to be a constant text");
  return *text;
}

int IntegerAt(const Expr& call, size_t index) {
  const auto* number = LiteralValue<int64_t>(*call.operands.at(index));
  if (number == nullptr) throw Fault("unsupported-function", "the number of a group has to be a constant");
  return static_cast<int>(std::clamp<int64_t>(*number, INT32_MIN, INT32_MAX));
}

std::string QuoteWithEscapes(std::string_view text) {
  const std::string doubled = ReplaceAll(text, "'", "''");
  if (std::none_of(text.begin(), text.end(), [](unsigned char c) { return c < ' '; })) return "'" + doubled + "'";
  std::string escaped = "E'";
  for (const char c : doubled) {
    if (c == '\0') throw Fault("unsupported-text", "SQL cannot hold the character NUL in a string");
    if (const size_t named = std::string_view("\t\n\f\r\\").find(c); named != std::string_view::npos) {
      escaped += {'\\', "tnfr\\"[named]};
    } else {
      escaped += static_cast<unsigned char>(c) < ' ' ? fmt::format("\\x{:02X}", int{c}) : std::string(1, c);
    }
  }
  return escaped + "'";
}

std::string QuoteWithBackslashes(std::string_view text) { return Backslashed(text, "\\'"); }

std::string QuoteWithNamedEscapes(std::string_view text, std::string_view also_named) {
  return Backslashed(text, "\\'", also_named);
}

std::string QuoteForTemplate(std::string_view text) { return Backslashed(text, "\\u0027"); }

std::string QuoteRaw(std::string_view text) {
  std::string quoted = QuoteForTemplate(text);
  const bool escapes_only_backslashes = quoted == "'" + ReplaceAll(text, "\\", "\\\\") + "'";
  if (!Contains(text, "\\") || text.ends_with('\\') || !escapes_only_backslashes) return quoted;
  return fmt::format("r'{}'", text);
}

std::string PowerOfTen(const Expr& call) {
  constexpr int kMostPlaces = 15;
  const std::optional<double> places = LiteralNumber(*call.operands[1]);
  const bool plain = places && *places > 0 && *places <= kMostPlaces;
  return plain ? '1' + std::string(static_cast<size_t>(*places), '0') : "POWER(10, $1:real)";
}

std::string RoundByScaling(const Expr& call) {
  return Equals<1, 0>(call) ? "ROUND($0:real)" : fmt::format("ROUND($0:real * {0}) / {0}", PowerOfTen(call));
}

std::string InitialCapitals(const Expr& /*call*/) {
  return "INITCAP($0, " + QuoteForTemplate(" \t\r\n!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~‘’“”–—") + ")";
}

std::string AddInterval(const Expr& call) {
  const bool quarters = TextAt(call, 2) == "quarter";
  const std::string unit = quarters ? "month" : TextAt(call, 2);
  const int64_t size = quarters ? 3 : 1;
  const auto interval = [&](int64_t count) {
    return fmt::format("INTERVAL '{} {}{}'", count, unit, count == 1 ? "" : "s");
  };
  const auto* count = LiteralValue<int64_t>(*call.operands[1]);
  if (count == nullptr || call.operands[1]->type.bits > 32) return "$0 + $1:int64 * " + interval(size);
  return (*count < 0 ? "$0 - " : "$0 + ") + interval(std::abs(*count) * size);
}

std::string ReplaceEveryMatch(const Expr& call, regex::Flavour flavour, std::string (*quote)(std::string_view),
                              std::string_view flags) {
  std::string sql = "$0";
  for (const auto& [pattern, replacement, misses_final_break] :
       regex::TranslateReplacement(TextAt(call, 1), TextAt(call, 2), flavour)) {
    sql = fmt::format("REGEXP_REPLACE({}, {}, {}{})", sql, quote(pattern), quote(replacement), flags);
  }
  return sql;
}

}  // namespace ddfconv::sql
