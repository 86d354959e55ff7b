#include "libconvert/support/pod_vector.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <new>

namespace profconv {

namespace {

// Large tables are read at random, and then miss the TLB at almost every step in small pages.
void ask_for_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] size_t size_bytes) {
#ifdef MADV_HUGEPAGE
  if (size_bytes < size_t{4} << 20U) return;
  const size_t before = reinterpret_cast<uintptr_t>(block) % static_cast<size_t>(getpagesize());
  madvise(static_cast<char*>(block) - before, before + size_bytes, MADV_HUGEPAGE);
#endif
}

}  // namespace

void* grow_block(void* block, size_t count, size_t item_bytes) {
  size_t size_bytes = 0;
  if (__builtin_mul_overflow(count, item_bytes, &size_bytes)) throw std::bad_alloc();
  void* grown = std::realloc(block, size_bytes);
  if (grown == nullptr) throw std::bad_alloc();
  ask_for_huge_pages(grown, size_bytes);
  return grown;
}

}  // namespace profconv
