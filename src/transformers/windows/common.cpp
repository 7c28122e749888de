#include "transformers/windows/common.h"

#include <algorithm>

#include "expr/core_functions.h"

namespace ddfconv {

bool IsPosition(const Expr& expr) { return IsWindowOf(expr, "row_number") && SpecOf(expr).partition.empty(); }

bool IsWindowOf(const Expr& expr, std::string_view function) {
  return std::holds_alternative<Window>(expr.node) && FunctionOf(expr)->name == function;
}

bool SameOrder(std::span<const SortKey> a, std::span<const SortKey> b) {
  return std::ranges::equal(a, b, [](const SortKey& one, const SortKey& other) {
    return one.direction == other.direction && SameExpr(*one.value, *other.value);
  });
}

ExprPtr WithoutWindow(const Expr& window) {
  Exprs arguments = window.operands;
  arguments.resize(std::get<Window>(window.node).arguments);
  return NewExpr(Call{FunctionOf(window)}, std::move(arguments), window.type);
}

ExprPtr Uncollated(const ExprPtr& key) { return IsCall(*key, "binary_order") ? key->operands[0] : key; }

std::vector<SortKey> WithinPartition(std::vector<SortKey> order, const Exprs& partition) {
  for (const ExprPtr& key : partition) {
    if (order.size() < 2 || !SameExpr(*Uncollated(order.front().value), *key)) break;
    order.erase(order.begin());
  }
  return order;
}

bool ReadsAny(const ExprPtr& value, const std::unordered_set<ColumnId>& columns) {
  Columns read;
  CollectColumns(*value, read);
  return std::ranges::any_of(read, [&](ColumnId column) { return columns.contains(column); });
}

}  // namespace ddfconv
