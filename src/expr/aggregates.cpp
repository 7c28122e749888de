#include "expr/aggregates.h"

#include <algorithm>

#include "expr/core_functions.h"
#include "expr/walk.h"

namespace ddfconv {

bool IsAggregate(const Expr& value) {
  const auto* call = std::get_if<Call>(&value.node);
  return call != nullptr && call->function->kind == FunctionKind::kAggregate;
}

bool NestsAggregates(const ExprPtr& formula) {
  return Walk<bool>(formula, [](const ExprPtr& value, const auto& walk) -> bool {
    if (!value->has_aggregate) return false;
    return std::ranges::any_of(value->operands, [&](const ExprPtr& operand) {
      return IsAggregate(*value) ? operand->has_aggregate : walk(operand);
    });
  });
}

}  // namespace ddfconv
