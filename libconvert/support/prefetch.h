#pragma once

namespace profconv {

// A hint that this memory will soon be read. GCC drops a loop or a function that does nothing but
// call its builtin; the empty `asm` keeps it.
inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}

}  // namespace profconv
