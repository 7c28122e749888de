#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "graph/nodes.h"

namespace ddfconv::sql {

/// What is known of the last list of about each width. The next one most often differs little from that, even where
/// narrow tables come between the steps of a wide one.
template <class Knowledge>
class ByWidth {
 public:
  Knowledge& operator[](const ColumnList& list) { return kept_[ClassOf(list)]; }

 private:
  static constexpr size_t kClasses = 6;

  /// Below 64 columns, and then four times as many in each.
  static size_t ClassOf(const ColumnList& list) {
    return std::min<size_t>(std::bit_width(list.size() / 32) / 2, kClasses - 1);
  }

  std::array<Knowledge, kClasses> kept_;
};

}  // namespace ddfconv::sql
