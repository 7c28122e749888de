#pragma once

#include <span>
#include <vector>

#include "expr/expr.h"

namespace ddfconv::datastage {

/// Legacy null handling drops a row on which a null `value` is `reached`.
struct NullUse {
  ExprPtr value;
  ExprPtr reached;
};

/// A condition or a branch of a chain of If, And or Or.
struct ChainPart {
  ExprPtr gate;               ///< Where it is true the part runs, and ends the chain. Null for a part that goes on.
  std::vector<NullUse> uses;  ///< Given that the part runs.
};

/// One use for each value, reached by a CASE that follows the chain. A use in every branch, each under all the
/// conditions before it, would grow with the square of the chain.
std::vector<NullUse> UsesOfChain(std::span<const ChainPart> parts);

}  // namespace ddfconv::datastage
