// How an event's name carries its unit: `Time_(10ns)`, `Memory_(bytes)`.
#pragma once

#include <string>
#include <string_view>

#include "libconvert/model/metric.h"

namespace profconv::callgrind {

// A header line of ours. The format needs a count on every call, even where none is known.
inline constexpr std::string_view uncounted_calls_line =
    "desc: Calls: not counted, so each is given as 1";

struct Event {
  Metric metric{};
  int64_t scale = 1;  // From a cost as written to the metric's unit.
};

Event event_named(std::string_view name);

// One word. `unit` is empty for a count.
std::string event_name(std::string_view metric, std::string_view unit);

}  // namespace profconv::callgrind
