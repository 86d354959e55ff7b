// A frame mostly calls what it called lately. So a callee is stored as a code: below `kept`, its
// rank among its caller's latest; from there on, its own number. That saves a third of the column.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "libconvert/support/prefetch.h"

namespace profconv::html {

class RecentCallees {
 public:
  static constexpr uint32_t usual_kept = 8;  // Pages of version 0 keep one.

  // Frames count from 1, and 0 is the root.
  explicit RecentCallees(size_t frame_count, uint32_t kept = usual_kept)
      : kept_(kept), latest_(frame_count * kept) {}

  // `number_of()` gives the callee's number in the page, which may differ from the one given here.
  template <class NumberOf>
  uint32_t encode(uint32_t caller, uint32_t callee, NumberOf number_of) {
    const uint32_t rank = move_to_front(caller, callee);
    return rank < kept_ ? rank : kept_ - 1 + number_of();
  }

  void prefetch(uint32_t caller) const { profconv::prefetch(&latest_[size_t{caller} * kept_]); }

  // 0 for a rank that no callee has yet.
  uint32_t decode(uint32_t caller, uint32_t code) {
    const uint32_t callee =
        code < kept_ ? latest_[size_t{caller} * kept_ + code] : code + 1 - kept_;
    move_to_front(caller, callee);
    return callee;
  }

  [[nodiscard]] size_t code_count() const { return latest_.size() / kept_ + kept_ - 1; }

 private:
  // Gives the rank that it had, or `kept_`.
  uint32_t move_to_front(uint32_t caller, uint32_t callee) {
    uint32_t* const latest = &latest_[size_t{caller} * kept_];
    uint32_t rank = 0;
    for (uint32_t carried = callee; rank < kept_; ++rank) {
      std::swap(carried, latest[rank]);
      if (carried == callee) break;
    }
    return rank;
  }

  uint32_t kept_;
  std::vector<uint32_t> latest_;
};

}  // namespace profconv::html
