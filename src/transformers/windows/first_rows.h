#pragma once

#include <optional>

#include "graph/nodes.h"

namespace ddfconv {

/// Where the filter keeps only each partition's first row by the numbering, the same numbering by all its sort keys as
/// one. DuckDB then finds those rows without sorting. Nothing where the keys cannot be compared as one.
std::optional<Container::Operation> ByOneKey(const Container::Operation& numbering, const Container::Operation& filter);

}  // namespace ddfconv
