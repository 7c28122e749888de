#include "expr/substitute.h"

namespace ddfconv {
namespace {

ExprPtr Substitute(const ExprPtr& expr, const Substitutes& substitutes,
                   std::unordered_map<const Expr*, ExprPtr>& done) {
  if (const auto* column = std::get_if<ColumnRef>(&expr->node)) {
    const auto found = substitutes.find(column->id);
    return found != substitutes.end() ? found->second : expr;
  }
  if (expr->operands.empty()) return expr;
  if (const auto found = done.find(expr.get()); found != done.end()) return found->second;
  ExprPtr mapped = MapOperands(expr, [&](const ExprPtr& operand) { return Substitute(operand, substitutes, done); });
  return done[expr.get()] = mapped;
}

}  // namespace

ExprPtr Substitute(const ExprPtr& expr, const Substitutes& substitutes) {
  std::unordered_map<const Expr*, ExprPtr> done;
  return substitutes.empty() ? expr : Substitute(expr, substitutes, done);
}

}  // namespace ddfconv
