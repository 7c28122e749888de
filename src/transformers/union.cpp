#include <memory_resource>
#include <unordered_map>

#include "transformers/transform.h"

namespace ddfconv {

sql::Query Transform(const Union& node, const ColumnList& wanted, Scope& scope) {
  std::pmr::monotonic_buffer_resource arena;
  std::pmr::unordered_map<ColumnId, size_t> positions(node.columns.size(), &arena);
  for (size_t i = 0; i < node.columns.size(); ++i) positions.emplace(node.columns[i], i);
  sql::Query query;
  for (const Union::Branch& branch : node.branches) {
    sql::Select& select = query.emplace_back(sql::Select{.from = scope.SourceOf(branch.input)});
    for (const ColumnId column : wanted) select.items.Add(column, branch.values[positions.at(column)]);
  }
  return query;
}

}  // namespace ddfconv
