#pragma once

#include <functional>
#include <string>

#include "graph/design.h"

namespace ddfconv::review {

/// Gives a fingerprint of what a step does to the columns that reach it. That does not depend on the dialect, on the
/// step's name, id, description or place, or on how the steps before it make their rows. It reads all of the step's
/// columns, so ask only where a record needs it.
using Meanings = std::function<std::string(StepId)>;

/// The design must stay as it is while they are used.
Meanings MeaningsOf(const Design& design);

}  // namespace ddfconv::review
