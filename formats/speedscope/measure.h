// What the numbers of a speedscope file stand for. Its profiles that share a unit are one metric.
#pragma once

#include <vector>

#include "formats/speedscope/document.h"

namespace profconv::speedscope {

struct Measure {
  Metric metric{};
  int exponent = 0;  // The file's unit is ten to this power of the metric's.

  // Throws if it is too large.
  [[nodiscard]] int64_t stored(Decimal number) const;
};

// One for each part. Those of one metric differ in their exponent at most.
std::vector<Measure> measures_of(const std::vector<Part>& parts);

}  // namespace profconv::speedscope
