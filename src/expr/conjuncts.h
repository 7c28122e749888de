#pragma once

#include "expr/expr.h"

namespace ddfconv {

/// The operands of an AND, or else the condition alone.
inline Exprs ConjunctsOf(const ExprPtr& condition) {
  return IsCall(*condition, "and") ? condition->operands : Exprs{condition};
}

}  // namespace ddfconv
