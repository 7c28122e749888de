#include "sql/template.h"

#include <algorithm>

#include "sql/layout.h"
#include "support/text.h"

namespace ddfconv::sql {
namespace {

using enum Binding;

// clang-format off
constexpr std::pair<std::string_view, Binding> kOperators[] = {
    {"OR", kOr}, {"AND", kAnd}, {"NOT", kNot},
    {"IS", kComparison}, {"FROM", kComparison}, {"IN", kComparison}, {"BETWEEN", kComparison}, {"LIKE", kComparison}, {"RLIKE", kComparison}, {"GLOB", kComparison},
    {"=", kComparison}, {"<>", kComparison}, {"<", kComparison}, {"<=", kComparison}, {">", kComparison}, {">=", kComparison},
    {"||", kConcat}, {"~", kConcat}, {"#>>", kConcat}, {"&", kConcat}, {"|", kConcat}, {"#", kConcat},
    {"+", kSum}, {"-", kSum},
    {"*", kProduct}, {"/", kProduct}, {"//", kProduct}, {"%", kProduct}, {"DIV", kProduct}, {"COLLATE", kCollate}};

constexpr std::pair<std::string_view, Template::Cast> kCasts[] = {
    {":real", Template::Cast::kReal}, {":int32", Template::Cast::kInt32}, {":int64", Template::Cast::kInt64},
    {":timestamp", Template::Cast::kTimestamp}, {":typed", Template::Cast::kTyped}, {":own", Template::Cast::kOwn}, {":word", Template::Cast::kWord}};
// clang-format on

Binding Tighter(Binding binding) { return static_cast<Binding>(static_cast<int>(binding) + 1); }

Binding BindingOf(std::string_view token) {
  for (const auto& [spelling, binding] : kOperators) {
    if (spelling == token) return binding;
  }
  return kAny;
}

/// A quoted text, a hole, a word, a run of operator characters, or one other character.
size_t TokenLength(std::string_view sql) {
  const auto run = [&](size_t from, auto belongs) {
    return static_cast<size_t>(std::find_if_not(sql.begin() + from, sql.end(), belongs) - sql.begin());
  };
  const auto in_word = [](char c) { return IsAsciiLetter(c) || IsDigit(c) || c == '_'; };
  const auto in_operator = [](char c) { return Contains("=<>|~#+-*/%", {&c, 1}); };
  // A doubled quote reads as two strings side by side, which keeps the text whole all the same.
  if (sql[0] == '\'' || sql[0] == '"') return std::min(sql.find(sql[0], 1), sql.size() - 1) + 1;
  if (sql[0] == '$') return run(1, [&](char c) { return in_word(c) || c == ':' || c == '*'; });
  if (in_word(sql[0])) return run(1, in_word);
  return in_operator(sql[0]) ? run(1, in_operator) : 1;
}

std::vector<std::string_view> Tokenize(std::string_view sql) {
  std::vector<std::string_view> tokens;
  for (; !sql.empty(); sql.remove_prefix(tokens.back().size())) tokens.push_back(sql.substr(0, TokenLength(sql)));
  return tokens;
}

class Compiler {
 public:
  explicit Compiler(std::string_view sql) : tokens_(Tokenize(sql)) {}

  Template Compile() {
    for (at_ = 0; at_ < tokens_.size(); ++at_) Take(tokens_[at_]);
    return std::move(result_);
  }

 private:
  std::string_view Token(ptrdiff_t offset) const {
    const size_t index = at_ + offset;
    return index < tokens_.size() ? tokens_[index] : "";
  }

  /// The token before or after, past one space.
  std::string_view Neighbour(ptrdiff_t side) const { return Token(side) == " " ? Token(2 * side) : Token(side); }

  void Take(std::string_view token) {
    std::string& text = result_.after;
    if (token[0] == '$') return TakeHole(token);
    if (token == " ") return TakeSpace();
    if (token == "(" || token == "[") return Open(token);
    if (token == ")" || token == "]") return Close(token);
    if (token == "CASE") {
      text += kOpenGroup;
      open_.push_back(Bracket::kBreakable);
    }
    text += token;
    if (token == "END") {
      text += kCloseGroup;
      open_.pop_back();
    }
    result_.has_subquery |= token == "SELECT";
    const Binding binding = BindingOf(token);
    if (token == "BETWEEN") in_between_ = true;
    if (open_.empty() && binding != kAny && !(in_between_ && token == "AND") && !(token == "NOT" && at_ > 0)) {
      result_.binding = std::min(result_.binding, token == "-" && at_ == 0 ? kSign : binding);
    }
  }

  void TakeSpace() {
    const std::string_view next = Token(1);
    const bool starts_line = next == "WHEN" || next == "ELSE" ||
                             (result_.has_subquery && open_.size() == 1 && (next == "FROM" || next == "LIMIT"));
    char mark = ' ';
    if (Token(-1) == ",") mark = !open_.empty() && open_.back() == Bracket::kList ? kSpaceOrWrap : kSpaceOrIndent;
    if (starts_line) mark = kSpaceOrIndent;
    if (next == "END") mark = kSpaceOrOutdent;
    result_.after += mark;
  }

  void Open(std::string_view token) {
    const bool empty = Token(1) == ")";
    open_.push_back(empty ? Bracket::kEmpty : token == "[" ? Bracket::kList : Bracket::kBreakable);
    result_.after += token;
    if (!empty) result_.after += {kOpenGroup, kMaybeIndent};
  }

  void Close(std::string_view token) {
    const bool empty = open_.back() == Bracket::kEmpty;
    open_.pop_back();
    if (!empty) result_.after += {kMaybeOutdent, kCloseGroup};
    result_.after += token;
  }

  void TakeHole(std::string_view token) {
    Template::Hole hole{.before = std::move(result_.after), .argument = static_cast<size_t>(token[1] - '0')};
    result_.after.clear();
    hole.and_the_rest = token.ends_with('*');
    hole.is_over = token == "$over";
    for (const auto& [suffix, cast] : kCasts) {
      if (token.ends_with(suffix)) hole.cast = cast;
    }
    const Binding left = BindingOf(Neighbour(-1)), right = BindingOf(Neighbour(1));
    if (left != kAny) hole.needs = left == kNot || in_between_ ? kConcat : Tighter(left);
    // Two minus signs side by side would start a comment.
    if (Token(-1) == "-") hole.needs = kAtom;
    // Comparisons do not chain, and `NOT IN` starts like NOT.
    hole.needs = std::max(hole.needs, right == kComparison || right == kNot ? kConcat : right);
    if (Token(4) == ".") {
      hole.and_the_rest = true;
      // AND needs no brackets inside OR, but readers do.
      hole.needs = right == kOr ? kNot : Tighter(right);
      result_.infix = kSpaceOrIndent + std::string(Token(2)) + ' ';
      result_.binding = right;
      hole.before += kOpenGroup;
      result_.after += kCloseGroup;
      at_ = tokens_.size();
    }
    result_.holes.push_back(std::move(hole));
  }

  enum class Bracket { kEmpty, kBreakable, kList };

  std::vector<std::string_view> tokens_;
  size_t at_ = 0;
  std::vector<Bracket> open_;
  bool in_between_ = false;
  Template result_;
};

}  // namespace

Template CompileTemplate(std::string_view sql) { return Compiler(sql).Compile(); }

}  // namespace ddfconv::sql
