// Sums samples that are equal but for their weights. Rows keep the order of first appearance.
#pragma once

#include "libconvert/model/sample.h"
#include "libconvert/support/arithmetic.h"
#include "libconvert/support/hash_index.h"
#include "libconvert/support/pod_vector.h"

namespace profconv {

class Fold {
 public:
  // Durations are not compared: a sum has none.
  void add(const Sample& sample) {
    const uint64_t ids =
        hash_step(uint64_t{index_of(sample.stack)} << 32U | index_of(sample.thread),
                  uint64_t{index_of(sample.metric)} << 20U);
    const uint64_t hash =
        hash_step(hash_step(ids, index_of(sample.labels)), static_cast<uint64_t>(sample.time_ns));
    const uint32_t position = index_.find_or_add(hash, rows_.size(), [&](uint32_t at) {
      const Sample& row = rows_[at];
      return row.stack == sample.stack && row.time_ns == sample.time_ns &&
             row.thread == sample.thread && row.labels == sample.labels &&
             row.metric == sample.metric;
    });
    if (position == rows_.size()) {
      rows_.push_back(sample);
    } else {
      Sample& row = rows_[position];
      row.count = add_weights(row.count, sample.count);
      row.value = add_weights(row.value, sample.value);
    }
  }

  // Adds a row that is never summed with another.
  void append(const Sample& sample) { rows_.push_back(sample); }

  // Weights may be changed through this; keys may not.
  [[nodiscard]] PodVector<Sample>& rows() { return rows_; }

  // Leaves the fold empty.
  PodVector<Sample> take() {
    index_ = {};
    return std::move(rows_);
  }

 private:
  PodVector<Sample> rows_;
  HashIndex index_;
};

}  // namespace profconv
