#pragma once

#include "expr/expr.h"

namespace ddfconv {

/// The window's function on its arguments alone.
inline ExprPtr WithoutWindow(const Expr& window) {
  Exprs arguments = window.operands;
  arguments.resize(std::get<Window>(window.node).arguments);
  return NewExpr(Call{FunctionOf(window)}, std::move(arguments), window.type);
}

}  // namespace ddfconv
