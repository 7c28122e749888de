#include "cli/heap.h"

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace ddfconv::cli {

void PrepareHeap() {
#ifdef __GLIBC__
  constexpr int kStep = 16 << 20;
  mallopt(M_TOP_PAD, kStep);
  mallopt(M_MMAP_THRESHOLD, kStep);
  // A block that does not fit takes the first step, which can then be asked to come in huge pages.
  const auto page = static_cast<size_t>(getpagesize());
  void* block = std::aligned_alloc(page, kStep / 2);
  madvise(block, kStep, MADV_HUGEPAGE);
  std::free(block);
#endif
}

}  // namespace ddfconv::cli
