// The hash table behind every intern table. It holds only positions in the owner's own array, so
// each key is stored once and the array keeps the order of first use, which makes output stable.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <vector>

#include "libconvert/support/pod_vector.h"
#include "libconvert/support/prefetch.h"

namespace profconv {

uint64_t hash_text(std::string_view text);

// Multiplying by this spreads any integers evenly over the top bits.
inline constexpr uint64_t golden_ratio = 0x9E3779B97F4A7C15U;

constexpr uint64_t hash_step(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * golden_ratio;
  return hash ^ (hash >> 32U);
}

// Hashes a small struct by its bytes.
template <class T>
uint64_t hash_fields(const T& value) {
  static_assert(std::has_unique_object_representations_v<T>, "padding would hash as noise");
  std::array<uint64_t, (sizeof(T) + 7) / 8> words{};
  std::memcpy(words.data(), &value, sizeof(T));
  uint64_t hash = 0;
  for (const uint64_t word : words) hash = hash_step(hash, word);
  return hash;
}

class HashIndex {
 public:
  static constexpr uint32_t absent = UINT32_MAX;

  HashIndex() { slots_.resize(16, Slot{0, absent}); }

  // The position for which `matches(position)` holds, or `absent`.
  template <class Matches>
  [[nodiscard]] uint32_t find(uint64_t hash, Matches matches) const {
    return slots_[probe(tag_of(hash), matches)].position;
  }

  // As `find`, but an absent key is given `new_position`, where the caller must then store it.
  template <class Matches>
  uint32_t find_or_add(uint64_t hash, size_t new_position, Matches matches) {
    const uint32_t tag = tag_of(hash);
    Slot& slot = slots_[probe(tag, matches)];
    if (slot.position != absent) return slot.position;
    slot = {tag, static_cast<uint32_t>(new_position)};
    if (++used_ * 8 > slots_.size() * 5) grow_for(used_);
    return static_cast<uint32_t>(new_position);
  }

  // Makes room for that many entries at once.
  void reserve(size_t entries) {
    if (entries * 8 > slots_.size() * 5) grow_for(entries);
  }

  // A hint that this hash will soon be looked for.
  void prefetch(uint64_t hash) const {
    profconv::prefetch(&slots_[tag_of(hash) & (slots_.size() - 1)]);
  }

  // The position that a search for this hash tries first, or `last` if that is lower. It takes no
  // branch, so in a loop of such calls the cache misses overlap.
  [[nodiscard]] size_t guess(uint64_t hash, size_t last) const {
    return std::min<size_t>(slots_[tag_of(hash) & (slots_.size() - 1)].position, last);
  }

 private:
  struct Slot {
    uint32_t tag;
    uint32_t position;
  };

  static uint32_t tag_of(uint64_t hash) { return static_cast<uint32_t>(hash); }

  template <class Matches>
  [[nodiscard]] size_t probe(uint32_t tag, Matches& matches) const {
    const size_t mask = slots_.size() - 1;
    for (size_t at = tag & mask;; at = (at + 1) & mask) {
      const Slot slot = slots_[at];
      if (slot.position == absent || (slot.tag == tag && matches(slot.position))) return at;
    }
  }

  void grow_for(size_t entries);

  PodVector<Slot> slots_;
  size_t used_ = 0;
};

}  // namespace profconv
