#pragma once

#include <unordered_map>

#include "graph/nodes.h"

namespace ddfconv {

inline std::unordered_map<ColumnId, size_t> PositionsOf(const Columns& columns) {
  std::unordered_map<ColumnId, size_t> positions(columns.size());
  for (size_t i = 0; i < columns.size(); ++i) positions.emplace(columns[i], i);
  return positions;
}

}  // namespace ddfconv
