#pragma once

#include <string>

#include "parsers/query/grammar.h"

// What the grammar of expressions and the grammar of queries use of each other.
namespace ddfconv::query {

using syntax::Parser;

/// Whether `words`, which has a space before and after each, has the token as a word without quotes.
bool IsKeyword(const Node& token, std::string_view words);

/// The token after the next.
Node Second(Parser parser);

/// A form without children, at the next token.
Node Form(const Parser& parser, std::string name);

bool SeesQuery(const Parser& parser);
Node ReadQuery(Parser& parser);
Node ReadName(Parser& parser);
/// Appends an ORDER, if one follows.
void ReadOrder(Parser& parser, Node& parent);

}  // namespace ddfconv::query
