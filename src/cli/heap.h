#pragma once

namespace ddfconv::cli {

/// Makes the heap grow in few, large steps. Left alone, growing it takes a fifth of the time of a large conversion.
void PrepareHeap();

}  // namespace ddfconv::cli
