#include "parsers/tableau/functions/date_patterns.h"

#include <fmt/core.h>

#include <algorithm>

#include "expr/build.h"
#include "support/fault.h"
#include "support/text.h"

namespace ddfconv::tableau {
namespace {

/// A run of one letter, or text that stands for itself.
struct Piece {
  char letter = 0;
  size_t count = 0;
  std::string text;
};

std::vector<Piece> Pieces(std::string_view pattern) {
  std::vector<Piece> pieces;
  bool quoted = false;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const char c = pattern[i];
    if (c == '\'' && !pattern.substr(i).starts_with("''")) {
      quoted = !quoted;
    } else if (c == ' ' && !pieces.empty() && pieces.back().text == " ") {
      continue;  // one space reads any number of them
    } else if (quoted || !IsAsciiLetter(c)) {
      pieces.push_back({.text = c == '%' ? "%%" : std::string(1, c)});
      if (c == '\'') ++i;
    } else if (i > 0 && pattern[i - 1] == c && !pieces.empty() && pieces.back().letter == c) {
      ++pieces.back().count;
    } else {
      pieces.push_back({.letter = c, .count = 1});
    }
  }
  return pieces;
}

bool Has(const std::vector<Piece>& pieces, std::string_view letters) {
  return std::any_of(pieces.begin(), pieces.end(), [&](const Piece& piece) {
    return piece.letter != 0 && Contains(letters, {&piece.letter, 1});
  });
}

bool IsNumeric(const Piece& piece) {
  return piece.letter != 0 && (Contains("yudDHhmsSQ", {&piece.letter, 1}) || (piece.letter == 'M' && piece.count < 3));
}

/// The strftime fields that read what the piece does, to be tried in order. None for a letter that has none.
std::vector<std::string_view> FieldsFor(const std::vector<Piece>& pieces, size_t at) {
  const Piece& piece = pieces[at];
  const bool abuts = (at > 0 && IsNumeric(pieces[at - 1])) || (at + 1 < pieces.size() && IsNumeric(pieces[at + 1]));
  using Fields = std::vector<std::string_view>;
  switch (piece.letter) {
    case 0:
      return {piece.text};
    case 'y':
    case 'u':
      // ICU takes a year of more than two digits as it stands, and names in either length.
      if (piece.count > 2) return {"%Y"};
      return abuts ? Fields{piece.count == 2 ? "%y" : "%Y"} : Fields{"%y", "%Y"};
    case 'M':
    case 'L':
      return piece.count < 3 ? Fields{"%m"} : Fields{"%b", "%B"};
    case 'E':
      return {"%a", "%A"};
    case 'e':
    case 'c':
      return piece.count < 3 ? Fields{} : Fields{"%a", "%A"};
    case 'Q':
      return piece.count < 3 && !Has(pieces, "MLdD") ? Fields{"%m"} : Fields{};
    case 'd':
      return {"%d"};
    case 'D':
      return Has(pieces, "MLd") ? Fields{} : Fields{"%j"};
    case 'h':
      return {Has(pieces, "a") ? "%I" : "%H"};
    case 'H':
      return Has(pieces, "a") ? Fields{"%I", "%H"} : Fields{"%H"};
    case 'm':
      return {"%M"};
    case 's':
      return {"%S"};
    case 'S':
      return {"%f"};
    case 'a':
      return {"%p"};
    case 'Z':
    case 'X':
    case 'x':
      return {"%z"};
    default:
      return {};
  }
}

}  // namespace

ExprPtr ParseByPattern(const Exprs& arguments) {
  constexpr size_t kMostFormats = 16;
  ExprPtr nothing = NullOf({.kind = TypeKind::kTimestamp});
  if (IsNullLiteral(*arguments[0])) return nothing;
  const auto* pattern = LiteralValue<std::string>(*arguments[0]);
  if (pattern == nullptr) throw Fault("unsupported-function", "the pattern of DATEPARSE has to be a constant");
  const std::vector<Piece> pieces = Pieces(Trim(*pattern));
  if (pieces.empty()) return nothing;

  std::vector<std::string> formats{""};
  for (size_t i = 0; i < pieces.size(); ++i) {
    const std::vector<std::string_view> fields = FieldsFor(pieces, i);
    const auto same_letter = [&](const Piece& other) { return other.letter == pieces[i].letter; };
    const bool repeated = pieces[i].letter != 0 && std::count_if(pieces.begin(), pieces.end(), same_letter) > 1;
    if (fields.empty() || repeated || formats.size() > kMostFormats) {
      throw Fault("unsupported-function", fmt::format("cannot follow {} in the date pattern \"{}\"",
                                                      std::string(pieces[i].count, pieces[i].letter), *pattern));
    }
    std::vector<std::string> longer;
    for (const std::string& format : formats) {
      for (const std::string_view field : fields) longer.push_back(format + std::string(field));
    }
    formats = std::move(longer);
  }

  Exprs call{arguments[1]};
  for (std::string& format : formats) call.push_back(Text(std::move(format)));
  ExprPtr parsed = Apply("parse_timestamp", std::move(call));
  if (!Has(pieces, "Q")) return parsed;
  // The quarter was read as a month.
  const ExprPtr quarter = Apply("month", {parsed});
  const ExprPtr months_on = Apply("multiply", {Apply("subtract", {quarter, Integer(1)}), Integer(2)});
  return If(Apply("le", {quarter, Integer(4)}), Apply("add_units", {parsed, months_on, Text("month")}));
}

}  // namespace ddfconv::tableau
