#include <fmt/core.h>

#include <algorithm>

#include "parsers/expression/syntax.h"
#include "support/text.h"

namespace ddfconv::syntax {
namespace {

/// A chain of one operator, or of ELSEIFs, is one level however long it is.
constexpr size_t kDeepestNesting = 500;

std::string TooDeep() { return fmt::format("the formula nests deeper than the limit of {}", kDeepestNesting); }

}  // namespace

Parser::Parser(std::string_view source, const Grammar& grammar)
    : source_(source), grammar_(grammar), next_(NextToken(source, 0, grammar)) {}

Node Parser::Take() { return std::exchange(next_, NextToken(source_, next_.offset + next_.length, grammar_)); }

bool Parser::Sees(std::string_view spelling) const {
  return next_.text.size() == spelling.size() && (next_.kind == Kind::kSymbol || next_.kind == Kind::kName) &&
         EqualsIgnoringCase(next_.text, spelling);
}

bool Parser::Accept(std::string_view spelling) {
  if (!Sees(spelling)) return false;
  Take();
  return true;
}

void Parser::Expect(std::string_view spelling) {
  if (!Accept(spelling)) Fail(fmt::format("expected {} here", spelling));
}

void Parser::Fail(const std::string& message) const { throw Locate(Fault("syntax", message), source_, next_); }

void Parser::Append(Node& parent, Node child) const {
  parent.depth = std::max(parent.depth, child.depth + 1);
  if (parent.depth > kDeepestNesting) Fail(TooDeep());
  parent.children.push_back(std::move(child));
}

void Parser::List(Node& parent) {
  do {
    Append(parent, Expression());
  } while (Accept(","));
}

const Operator* Parser::SeesOneOf(std::span<const Operator> operators) const {
  const auto found =
      std::find_if(operators.begin(), operators.end(), [&](const Operator& known) { return Sees(known.spelling); });
  return found == operators.end() ? nullptr : &*found;
}

Node Parser::Expression(int precedence) {
  if (++nesting_ > kDeepestNesting) Fail(TooDeep());
  Node left = Operand();
  for (const Operator* chained = nullptr;;) {
    if (grammar_.suffix != nullptr && grammar_.suffix(*this, left, precedence)) {
      chained = nullptr;
      continue;
    }
    const Operator* infix = SeesOneOf(grammar_.infix);
    if (infix == nullptr || infix->precedence < precedence) break;
    Node operation = Take();
    if (infix != std::exchange(chained, infix)) {
      operation.kind = Kind::kOperator;
      operation.text = infix->name.empty() ? infix->spelling : infix->name;
      Append(operation, std::move(left));
      left = std::move(operation);
    }
    Append(left, Expression(infix->precedence + 1));
  }
  --nesting_;
  return left;
}

Node Parser::Operand() {
  const Operator* prefix = SeesOneOf(grammar_.prefix);
  if (prefix == nullptr) return Primary();
  Node operation = Take();
  operation.kind = Kind::kOperator;
  operation.text = prefix->name.empty() ? prefix->spelling : prefix->name;
  Append(operation, Expression(prefix->precedence));
  return operation;
}

Node Parser::Primary() {
  if (grammar_.form != nullptr) {
    if (std::optional<Node> form = grammar_.form(*this)) return std::move(*form);
  }
  if (Accept("(")) {
    Node inner = Expression();
    Expect(")");
    return inner;
  }
  if (next_.kind == Kind::kEnd || next_.kind == Kind::kSymbol) Fail("expected a value here");
  Node token = Take();
  if (token.kind == Kind::kName && Accept("(")) {
    token.kind = Kind::kCall;
    if (!Sees(")")) List(token);
    Expect(")");
  }
  return token;
}

Node Parse(std::string_view source, const Grammar& grammar) {
  Parser parser(source, grammar);
  if (parser.Peek().kind == Kind::kEnd) throw Fault("syntax", "the formula is empty");
  Node tree = parser.Expression();
  if (parser.Peek().kind != Kind::kEnd) parser.Fail("expected an operator or the end of the formula here");
  return tree;
}

}  // namespace ddfconv::syntax
