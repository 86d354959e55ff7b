// Lets a frame that was seen before be recognised without decoding it.
#pragma once

#include <bit>
#include <utility>
#include <vector>

#include "libconvert/model/ids.h"
#include "libconvert/support/hash_index.h"

namespace profconv::jfr {

// The stored bytes of those of a frame's fields that the query needs, and below them a byte for its
// type. Within a chunk, equal keys are equal frames.
using FrameKey = uint64_t;

// A hash table with the keys in its slots. So a look-up is one cache miss, where `HashIndex` has
// two.
class KnownFrames {
 public:
  explicit KnownFrames(size_t expected)
      : bits_(static_cast<unsigned>(std::bit_width(2 * expected + 255))),
        slots_(size_t{1} << bits_) {}

  // `FrameId::none` if the key is new.
  [[nodiscard]] FrameId find(FrameKey key) const { return slots_[probe(key)].frame; }
  void prefetch(FrameKey key) const { profconv::prefetch(&slots_[start_of(key)]); }

  void add(FrameKey key, FrameId frame) {
    slots_[probe(key)] = {key, frame};
    if (++used_ * 2 <= slots_.size()) return;
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(size_t{1} << ++bits_))) {
      if (slot.frame != FrameId::none) slots_[probe(slot.key)] = slot;
    }
  }

 private:
  struct Slot {
    FrameKey key = 0;
    FrameId frame{};
  };

  [[nodiscard]] size_t start_of(FrameKey key) const { return key * golden_ratio >> (64 - bits_); }
  [[nodiscard]] size_t probe(FrameKey key) const {
    size_t at = start_of(key);
    while (slots_[at].key != key && slots_[at].frame != FrameId::none)
      at = (at + 1) & (slots_.size() - 1);
    return at;
  }

  unsigned bits_;
  std::vector<Slot> slots_;
  size_t used_ = 0;
};

}  // namespace profconv::jfr
