#pragma once

#include "expr/expr.h"

namespace ddfconv {

/// Whether it is itself a call of an aggregate function, without a window.
bool IsAggregate(const Expr& value);

/// Whether an aggregate stands within another.
bool NestsAggregates(const ExprPtr& formula);

}  // namespace ddfconv
