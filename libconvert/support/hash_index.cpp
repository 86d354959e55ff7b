#include "libconvert/support/hash_index.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "profconv/error.h"

namespace profconv {

uint64_t hash_text(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

void HashIndex::grow() {
  if (slots_.size() > UINT32_MAX / 2) {
    throw Error(ErrorKind::bad_input, "",
                "has over a billion distinct names, stacks or labels; convert a part of it");
  }
  PodVector<Slot> larger;
  larger.resize(slots_.size() * 2, Slot{0, absent});
  const size_t mask = larger.size() - 1;
  for (const Slot slot : slots_) {
    if (slot.position == absent) continue;
    size_t at = slot.tag & mask;
    while (larger[at].position != absent) at = (at + 1) & mask;
    larger[at] = slot;
  }
  slots_ = std::move(larger);
}

}  // namespace profconv
