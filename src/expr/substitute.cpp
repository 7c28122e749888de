#include "expr/substitute.h"

#include "expr/walk.h"

namespace ddfconv {

ExprPtr Substitute(const ExprPtr& expr, const Substitutes& substitutes) {
  if (substitutes.empty()) return expr;
  return RewriteParts(expr, [&](const ExprPtr& part) {
    const auto* column = std::get_if<ColumnRef>(&part->node);
    const auto found = column != nullptr ? substitutes.find(column->id) : substitutes.end();
    return found != substitutes.end() ? found->second : part;
  });
}

}  // namespace ddfconv
