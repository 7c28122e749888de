#pragma once

#include <unordered_map>

#include "expr/expr.h"

namespace ddfconv {

using Substitutes = std::unordered_map<ColumnId, ExprPtr>;

/// The expression with each of these columns replaced. What it shares stays shared.
ExprPtr Substitute(const ExprPtr& expr, const Substitutes& substitutes);

}  // namespace ddfconv
