#include "parsers/query/grammar.h"

#include <algorithm>

#include "parsers/query/parsing.h"
#include "support/tables.h"
#include "support/text.h"

namespace ddfconv::query {
namespace {

using syntax::Kind;

enum Precedence { kOr = 1, kAnd, kNot, kComparison, kConcatenation, kSum, kProduct, kSign };

constexpr std::string_view kUnits = " YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND ";
constexpr std::string_view kNeverNames = " SELECT FROM WHERE GROUP HAVING ORDER UNION WHEN THEN ELSE AND OR AS ON ";
/// Functions that are written without brackets, and pseudo-columns, which must not pass for columns.
constexpr std::string_view kBareFunctions =
    " NULL TRUE FALSE CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP LOCALTIME LOCALTIMESTAMP SYSDATE SYSTIMESTAMP ROWNUM"
    " ROWID CURRENT_USER SESSION_USER SYSTEM_USER USER CURRENT_SCHEMA ";

Node Retitled(Node node, Kind kind, std::string text) {
  node.kind = kind;
  node.text = std::move(text);
  return node;
}

/// Makes the operand the first child of a new node at the next token.
void Wrap(Parser& parser, Node& operand, Kind kind, std::string name) {
  Node parent = Retitled(parser.Peek(), kind, std::move(name));
  parser.Append(parent, std::move(operand));
  operand = std::move(parent);
}

/// "Days" as the string "day".
Node AsUnit(Node word) {
  std::string unit = Lower(word.text);
  if (unit.size() > 3 && unit.ends_with('s')) unit.pop_back();
  return Retitled(std::move(word), Kind::kString, std::move(unit));
}

bool IsUnit(const Node& token) { return token.kind == Kind::kName && IsOneOf(Upper(AsUnit(token).text), kUnits); }

Node ReadType(Parser& parser) {
  Node type = Form(parser, "TYPE");
  if (parser.Peek().kind != Kind::kName && parser.Peek().kind != Kind::kQuotedName) parser.Fail("expected a type here");
  Node name = parser.Take();
  if (IsKeyword(parser.Peek(), " PRECISION VARYING INTEGER ")) name.text += ' ' + parser.Take().text;
  parser.Append(type, Retitled(name, Kind::kString, name.text));
  if (!parser.Accept("(")) return type;
  do {
    parser.Append(type, parser.Take());
  } while (parser.Accept(","));
  if (!parser.Accept("CHAR")) parser.Accept("BYTE");
  parser.Expect(")");
  return type;
}

Node ReadCase(Parser& parser) {
  Node choice = Retitled(parser.Take(), Kind::kForm, "CASE");
  if (!parser.Sees("WHEN")) {
    choice.text = "SIMPLE CASE";
    parser.Append(choice, parser.Expression());
  }
  do {
    parser.Expect("WHEN");
    parser.Append(choice, parser.Expression());
    parser.Expect("THEN");
    parser.Append(choice, parser.Expression());
  } while (parser.Sees("WHEN"));
  parser.Append(choice, parser.Accept("ELSE") ? parser.Expression() : Retitled(parser.Peek(), Kind::kCall, "NULL"));
  parser.Expect("END");
  return choice;
}

/// INTERVAL 3 DAY, INTERVAL '3' DAY or INTERVAL '3 days'.
Node ReadInterval(Parser& parser) {
  Node interval = Retitled(parser.Take(), Kind::kForm, "INTERVAL");
  Node count = parser.Peek().kind == Kind::kString ? parser.Take() : parser.Expression(kSign);
  Node unit = count;
  if (const size_t gap = count.text.find(' '); count.kind == Kind::kString && gap != std::string::npos) {
    unit.text = count.text.substr(gap + 1);
    count.text.resize(gap);
  } else {
    unit = parser.Take();
  }
  if (count.kind == Kind::kString && ParseInteger(count.text)) count.kind = Kind::kNumber;
  parser.Append(interval, std::move(count));
  parser.Append(interval, AsUnit(std::move(unit)));
  return interval;
}

Node ReadFrameEnd(Parser& parser) {
  Node end = parser.Take();
  if (IsKeyword(end, " CURRENT ")) {
    parser.Expect("ROW");
    return Retitled(end, Kind::kNumber, "0");
  }
  if (!IsKeyword(end, " UNBOUNDED ") && !ParseInteger(end.text)) parser.Fail("expected a whole number before this");
  if (parser.Accept("PRECEDING")) return Retitled(end, end.kind, '-' + end.text);
  parser.Expect("FOLLOWING");
  return end;
}

Node ReadWindow(Parser& parser, Node call) {
  Wrap(parser, call, Kind::kForm, "OVER");
  parser.Expect("OVER");
  parser.Expect("(");
  if (Node partition = Form(parser, "PARTITION"); parser.Accept("PARTITION")) {
    parser.Expect("BY");
    parser.List(partition);
    parser.Append(call, std::move(partition));
  }
  ReadOrder(parser, call);
  if (IsKeyword(parser.Peek(), " ROWS RANGE ")) {
    Node frame = Form(parser, Upper(parser.Take().text));
    const bool both_ends = parser.Accept("BETWEEN");
    parser.Append(frame, ReadFrameEnd(parser));
    if (both_ends) parser.Expect("AND");
    parser.Append(frame, both_ends ? ReadFrameEnd(parser) : Node{.kind = Kind::kNumber, .text = "0"});
    parser.Append(call, std::move(frame));
  }
  parser.Expect(")");
  return call;
}

void ReadCast(Parser& parser, Node& call) {
  call.kind = Kind::kForm;
  parser.Append(call, parser.Expression());
  parser.Expect("AS");
  parser.Append(call, ReadType(parser));
}

/// SQL Server's CONVERT(type, value[, style]).
void ReadConvert(Parser& parser, Node& call) {
  Node type = ReadType(parser);
  parser.Expect(",");
  Node value = parser.Expression();
  if (parser.Accept(",")) {
    Wrap(parser, value, Kind::kCall, Contains(Lower(type.children[0].text), "char") ? "_IN_STYLE" : "_FROM_STYLE");
    parser.Append(value, parser.Expression());
  }
  call.kind = Kind::kForm;
  call.text = "CAST";
  parser.Append(call, std::move(value));
  parser.Append(call, std::move(type));
}

void ReadTrim(Parser& parser, Node& call) {
  if (parser.Accept("LEADING")) call.text = "LTRIM";
  if (parser.Accept("TRAILING")) call.text = "RTRIM";
  parser.Accept("BOTH");
  if (!parser.Sees("FROM")) parser.List(call);
  if (parser.Accept("FROM")) {
    call.text = '_' + call.text + "_FROM";
    parser.List(call);
  }
}

void ReadPosition(Parser& parser, Node& call) {
  parser.Append(call, parser.Expression(kConcatenation));
  parser.Expect("IN");
  parser.List(call);
}

void ReadArguments(Parser& parser, Node& call) {
  if (parser.Accept("DISTINCT")) call.text += " DISTINCT";
  parser.Accept("ALL");
  if (parser.Sees(")") || (call.text.starts_with("COUNT") && parser.Accept("*"))) return;
  do {
    parser.Append(call, parser.Expression());
  } while (parser.Accept(",") || parser.Accept("FROM") || parser.Accept("FOR"));
  // These take a unit without quotes.
  const bool has_unit = IsOneOf(call.text, " EXTRACT DATEPART DATENAME ") ||
                        (IsOneOf(call.text, " DATEADD DATEDIFF ") && call.children.size() == 3);
  if (has_unit && Is(call.children[0], "NAME")) call.children[0] = AsUnit(call.children[0].children[0]);
  if (call.children.size() == 2 && Is(call.children[1], "INTERVAL") && call.text.starts_with("DATE_")) {
    if (call.text == "DATE_ADD" || call.text == "DATE_SUB") call.kind = Kind::kOperator;
    if (call.kind == Kind::kOperator) call.text = call.text == "DATE_ADD" ? "+" : "-";
  }
}

constexpr std::pair<std::string_view, void (*)(Parser&, Node&)> kOwnArguments[] = {
    {"CAST", ReadCast},           {"TRY_CAST", ReadCast}, {"CONVERT", ReadConvert},
    {"TRY_CONVERT", ReadConvert}, {"TRIM", ReadTrim},     {"POSITION", ReadPosition},
};

Node ReadCall(Parser& parser) {
  Node call = parser.Take();
  call = Retitled(call, Kind::kCall, Upper(call.text));
  if (call.text.starts_with('_')) parser.Fail("there is no function " + call.text);
  parser.Expect("(");
  const auto* own = std::ranges::find(kOwnArguments, call.text, [](const auto& row) { return row.first; });
  (own != std::end(kOwnArguments) ? own->second : ReadArguments)(parser, call);
  parser.Expect(")");
  return parser.Sees("OVER") ? ReadWindow(parser, std::move(call)) : call;
}

Node ReadSubquery(Parser& parser) {
  parser.Expect("(");
  Node query = ReadQuery(parser);
  parser.Expect(")");
  return query;
}

std::optional<Node> ReadForm(Parser& parser) {
  const Node& first = parser.Peek();
  if (parser.Sees("(") && IsKeyword(Second(parser), " SELECT WITH ")) return ReadSubquery(parser);
  if (first.kind == Kind::kQuotedName) return ReadName(parser);
  if (first.kind != Kind::kName) return std::nullopt;
  if (IsKeyword(first, kNeverNames)) parser.Fail("expected a value here");
  if (parser.Sees("CASE")) return ReadCase(parser);
  const Node second = Second(parser);
  const bool opens = second.kind == Kind::kSymbol && second.text == "(";
  if (parser.Sees("INTERVAL") && (opens || second.kind != Kind::kSymbol) && !IsKeyword(second, kNeverNames))
    return ReadInterval(parser);
  if (parser.Sees("EXISTS") && opens) {
    Node exists = Retitled(parser.Take(), Kind::kForm, "EXISTS");
    parser.Append(exists, ReadSubquery(parser));
    return exists;
  }
  if (opens) return ReadCall(parser);
  if (IsKeyword(first, " N DATE TIMESTAMP ") && second.kind == Kind::kString) {
    const Node prefix = parser.Take();
    Node text = parser.Take();
    if (!IsKeyword(prefix, " N ")) Wrap(parser, text, Kind::kCall, "_" + Upper(prefix.text) + "_LITERAL");
    return text;
  }
  if (parser.Sees("CURRENT") && IsKeyword(second, " DATE TIMESTAMP ")) {
    parser.Take();
    return Retitled(parser.Take(), Kind::kCall, "CURRENT_" + Upper(second.text));
  }
  if (!IsKeyword(first, kBareFunctions)) return ReadName(parser);
  const Node word = parser.Take();
  return Retitled(word, Kind::kCall, Upper(word.text));
}

void ReadIs(Parser& parser, Node& operand, bool& negated) {
  negated = parser.Accept("NOT");
  if (!IsKeyword(parser.Peek(), " NULL TRUE FALSE DISTINCT ")) parser.Fail("expected NULL here");
  operand.text = "IS " + Upper(parser.Take().text);
  if (operand.text != "IS DISTINCT") return;
  parser.Expect("FROM");
  parser.Append(operand, parser.Expression(kConcatenation));
}

/// IS, IN, BETWEEN, LIKE and ILIKE, with any NOT.
void ReadTest(Parser& parser, Node& operand) {
  bool negated = parser.Accept("NOT");
  Wrap(parser, operand, Kind::kCall, Upper(parser.Peek().text));
  parser.Take();
  if (operand.text == "IS") {
    ReadIs(parser, operand, negated);
  } else if (operand.text == "IN") {
    operand.kind = Kind::kForm;
    parser.Expect("(");
    if (SeesQuery(parser)) {
      parser.Append(operand, ReadQuery(parser));
    } else {
      parser.List(operand);
    }
    parser.Expect(")");
  } else {
    parser.Append(operand, parser.Expression(kConcatenation));
    if (operand.text == "BETWEEN") parser.Expect("AND");
    if (operand.text == "BETWEEN" || parser.Accept("ESCAPE")) parser.Append(operand, parser.Expression(kConcatenation));
  }
  if (negated) Wrap(parser, operand, Kind::kOperator, "NOT");
}

bool ReadSuffix(Parser& parser, Node& operand, int precedence) {
  constexpr std::string_view kTests = " IS IN BETWEEN LIKE ILIKE ";
  if (parser.Sees(":") && Second(parser).text == ":") {
    Wrap(parser, operand, Kind::kForm, "CAST");
    parser.Take();
    parser.Take();
    parser.Append(operand, ReadType(parser));
  } else if (parser.Sees("(") && Second(parser).text == "+") {
    Wrap(parser, operand, Kind::kForm, "(+)");
    for (const std::string_view symbol : {"(", "+", ")"}) parser.Expect(symbol);
  } else if (precedence == kSum + 1 && IsUnit(parser.Peek()) && operand.kind == Kind::kNumber) {
    // Db2's `+ 3 DAYS`.
    Wrap(parser, operand, Kind::kForm, "INTERVAL");
    parser.Append(operand, AsUnit(parser.Take()));
  } else if (precedence <= kComparison &&
             (IsKeyword(parser.Peek(), kTests) || (parser.Sees("NOT") && IsKeyword(Second(parser), kTests)))) {
    ReadTest(parser, operand);
  } else {
    return false;
  }
  return true;
}

constexpr syntax::Quote kQuotes[] = {{'\'', '\'', Kind::kString}, {'"', '"', Kind::kQuotedName}};
constexpr syntax::Quote kSqlServerQuotes[] = {kQuotes[0], kQuotes[1], {'[', ']', Kind::kQuotedName}};
constexpr syntax::Quote kMySqlQuotes[] = {kQuotes[0], {'"', '"', Kind::kString}, {'`', '`', Kind::kQuotedName}};
constexpr syntax::Operator kPrefix[] = {{"NOT", kNot}, {"-", kSign}, {"+", kSign}};

// clang-format off
template <Precedence Bars>
constexpr syntax::Operator kInfix[] = {
  {"OR", kOr}, {"AND", kAnd}, {"||", Bars, Bars == kOr ? "OR" : "||"},
  {"=", kComparison, "eq"}, {"==", kComparison, "eq"}, {"<>", kComparison, "ne"}, {"!=", kComparison, "ne"},
  {"<", kComparison, "lt"}, {"<=", kComparison, "le"}, {">", kComparison, "gt"}, {">=", kComparison, "ge"},
  {"+", kSum}, {"-", kSum}, {"*", kProduct}, {"/", kProduct}, {"//", kProduct}, {"%", kProduct},
};
// clang-format on

constexpr syntax::Grammar GrammarOf(std::span<const syntax::Quote> quotes, std::span<const syntax::Operator> infix) {
  return {.quotes = quotes,
          .line_comment = "--",
          .prefix = kPrefix,
          .infix = infix,
          .form = ReadForm,
          .suffix = ReadSuffix};
}

}  // namespace

constexpr syntax::Grammar kStandardGrammar = GrammarOf(kQuotes, kInfix<kConcatenation>);
constexpr syntax::Grammar kOracleGrammar = GrammarOf(kQuotes, kInfix<kSum>);
constexpr syntax::Grammar kSqlServerGrammar = GrammarOf(kSqlServerQuotes, kInfix<kSum>);
constexpr syntax::Grammar kMySqlGrammar = GrammarOf(kMySqlQuotes, kInfix<kOr>);

}  // namespace ddfconv::query
