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
  Knowledge& operator[](const ColumnList& list) {
    return kept_[std::min<size_t>(std::bit_width(list.size() / 32) / 2, kept_.size() - 1)];
  }

 private:
  std::array<Knowledge, 6> kept_;
};

}  // namespace ddfconv::sql
