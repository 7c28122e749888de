#pragma once

#include <vector>

#include "graph/design.h"

namespace ddfconv {

/// A value for some of a design's columns, for work that is done for every column of every node: it neither hashes
/// nor allocates, and is emptied in constant time. It takes room for all columns, so make one and reuse it.
template <class Value>
class ColumnMap {
 public:
  void Clear() { ++round_; }

  void Set(ColumnId column, const Value& value) {
    if (IndexOf(column) >= entries_.size()) [[unlikely]]
      entries_.resize(2 * IndexOf(column) + 1);
    entries_[IndexOf(column)] = {round_, value};
  }

  const Value* Find(ColumnId column) const {
    const size_t index = IndexOf(column);
    return index < entries_.size() && entries_[index].round == round_ ? &entries_[index].value : nullptr;
  }

  /// The default for a column that has no value.
  Value operator[](ColumnId column) const {
    const Value* value = Find(column);
    return value != nullptr ? *value : Value{};
  }

 private:
  struct Entry {
    uint32_t round = 0;
    Value value{};
  };

  std::vector<Entry> entries_;
  uint32_t round_ = 1;
};

}  // namespace ddfconv
