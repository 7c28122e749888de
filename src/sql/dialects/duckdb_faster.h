#pragma once

#include <functional>

#include "expr/expr.h"

// Calls that DuckDB works out much faster in another form, or as one than in turn.
namespace ddfconv::sql {

using Rewriter = std::function<ExprPtr(const ExprPtr&)>;

/// The same value, with each such call in its faster form.
ExprPtr FasterOnDuckDb(const ExprPtr& formula);

/// The core function `native_cast`.
ExprPtr NativeCast(const ExprPtr& value, const Type& type);

/// The number that was read from the text, but null for text such as 2024_01, which DuckDB takes for a number.
ExprPtr UnlessUnderscored(const ExprPtr& text, const ExprPtr& number);

}  // namespace ddfconv::sql
