// As `SampleSums`, for millions of rows. Only rows of one time can be summed, so each time is a
// shard with an index of its own. That index fits the processor's cache, and idle threads can each
// take a shard. Rows keep the order of first appearance all the same.
#pragma once

#include <unordered_map>
#include <vector>

#include "libconvert/pipeline/fold.h"

namespace profconv {

class StepSums {
 public:
  // Overwrites `samples`.
  void add_all(std::span<Sample> samples);

  // Weights may be changed through this; keys may not.
  [[nodiscard]] PodVector<Sample>& rows() { return rows_; }

  // Leaves it empty.
  PodVector<Sample> take() {
    shards_.clear();
    return std::move(rows_);
  }

 private:
  struct Shard {
    std::vector<uint32_t> positions;  // Of its rows, in `rows_`.
    // Finds a row among `positions`. Most times are in one batch only, so the first one's index is
    // not kept, but made again if another batch has that time.
    HashIndex index;
    size_t indexed = 0;
    std::vector<uint32_t> incoming;  // The numbers of its samples, during `add_all`.
  };

  std::vector<Shard*> sort_into_shards(std::span<const Sample> samples);
  void sum(Shard& shard, std::span<Sample> samples, std::span<uint32_t> new_positions);

  PodVector<Sample> rows_;
  std::unordered_map<int64_t, Shard> shards_;
};

}  // namespace profconv
