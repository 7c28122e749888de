#include "cli/heap.h"

#include <cstdint>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace ddfconv::cli {

void PrepareHeap() {
#ifdef __GLIBC__
  constexpr int kStep = 48 << 20;
  constexpr int kLargestBlock = 16 << 20;  // that comes from the heap
  constexpr size_t kHugePage = 2 << 20;
  mallopt(M_TOP_PAD, kStep);
  mallopt(M_MMAP_THRESHOLD, kLargestBlock);
  // A block that does not fit takes the first step, which can then be asked to come in huge pages.
  auto* block = static_cast<char*>(std::malloc(kLargestBlock / 2));
  const size_t before_page = kHugePage - reinterpret_cast<uintptr_t>(block) % kHugePage;
  madvise(block + before_page, kStep, MADV_HUGEPAGE);
  // What lies before the first of them would come a fault at a time, so it stays taken, and is never touched.
  [[maybe_unused]] static void* const volatile kept = std::realloc(block, before_page);
#endif
}

}  // namespace ddfconv::cli
