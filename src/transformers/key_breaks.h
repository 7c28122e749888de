#pragma once

#include <optional>

#include "graph/nodes.h"

namespace ddfconv {

/// Carried values start anew with each run of rows, and the runs are numbered by windows of their own. Where a run is
/// just the rows that share the first sort keys, this partitions by those keys, so that the numbering falls away.
/// Nothing where the node numbers no runs.
std::optional<Container> PartitionByKeys(const Container& node);

}  // namespace ddfconv
