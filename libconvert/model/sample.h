// The one row that every format is read into and written from.
#pragma once

#include <cstdint>

#include "libconvert/model/ids.h"
#include "libconvert/support/arithmetic.h"
#include "profconv/options.h"

namespace profconv {

struct Sample {
  int64_t time_ns = 0;  // On the input's clock.
  int64_t duration_ns = 0;
  // Weights are signed. A slice counts 1 where a call opens, 0 where it resumes.
  int64_t count = 0;
  int64_t value = 0;
  MetricId metric{};
  StackId stack{};
  ThreadId thread{};
  LabelSetId labels{};

  [[nodiscard]] int64_t weight(Weight which) const {
    return which == Weight::count ? count : value;
  }
  void scale_weights(int64_t factor) {
    count = multiply_weight(count, factor);
    value = multiply_weight(value, factor);
  }
  bool operator==(const Sample&) const = default;
};

}  // namespace profconv
