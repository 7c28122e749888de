#pragma once

#include "graph/column_map.h"

namespace ddfconv {

/// A set of columns that can be emptied in constant time.
class Marks {
 public:
  void Clear() { marks_.Clear(); }
  void Add(ColumnId column) { marks_.Set(column, true); }
  void Add(const Columns& columns) {
    for (const ColumnId column : columns) Add(column);
  }
  void Add(const Expr& expr) {
    scratch_.clear();
    CollectColumns(expr, scratch_);
    Add(scratch_);
  }
  bool Has(ColumnId column) const { return marks_.Find(column) != nullptr; }

 private:
  ColumnMap<bool> marks_;
  Columns scratch_;
};

}  // namespace ddfconv
