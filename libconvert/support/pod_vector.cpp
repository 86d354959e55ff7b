#include "libconvert/support/pod_vector.h"

#include <new>

namespace profconv {

void* grow_block(void* block, size_t count, size_t item_bytes) {
  size_t size_bytes = 0;
  if (__builtin_mul_overflow(count, item_bytes, &size_bytes)) throw std::bad_alloc();
  void* grown = std::realloc(block, size_bytes);
  if (grown == nullptr) throw std::bad_alloc();
  return grown;
}

}  // namespace profconv
