#pragma once

#include "sql/regex/flavour.h"
#include "sql/regex/tree.h"

namespace ddfconv::regex {

/// For an engine that takes the longest match and then the longest parts, or the shortest if its quantifiers are lazy:
/// a tree whose match and groups are those that backtracking finds in `root`. Refuses where it cannot prove that.
Node ForLongestMatch(const Node& root, const Abilities& abilities);

[[noreturn]] void RefuseLongestMatch(const Abilities& abilities);

}  // namespace ddfconv::regex
