#pragma once

#include "graph/nodes.h"

namespace ddfconv {

/// The columns that the two sides of a join or a comparison hand on.
inline Columns ColumnsOf(const Join::Side& left, const Join::Side& right) {
  Columns columns;
  for (const Join::Side* side : {&left, &right}) {
    for (const Alias& alias : side->columns) columns.push_back(alias.column);
  }
  return columns;
}

}  // namespace ddfconv
