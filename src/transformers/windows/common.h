#pragma once

#include <span>
#include <unordered_set>

#include "graph/nodes.h"

// What the rewrites of a container's windows have in common.
namespace ddfconv {

bool IsWindowOf(const Expr& expr, std::string_view function);
/// Whether it numbers all the rows.
bool IsPosition(const Expr& expr);

/// The window's function on its arguments alone.
ExprPtr WithoutWindow(const Expr& window);

bool SameOrder(std::span<const SortKey> a, std::span<const SortKey> b);
/// A value that two rows share exactly if they tie on the key.
ExprPtr Uncollated(const ExprPtr& key);
/// The order without the first keys, where those are the partition's. The last always stays.
std::vector<SortKey> WithinPartition(std::vector<SortKey> order, const Exprs& partition);

bool ReadsAny(const ExprPtr& value, const std::unordered_set<ColumnId>& columns);

/// The formula or the condition of a Container::Operation.
auto& ValueOf(auto& operation) {
  auto* computed = std::get_if<Computed>(&operation);
  return computed != nullptr ? computed->value : std::get<Filter>(operation).condition;
}

}  // namespace ddfconv
