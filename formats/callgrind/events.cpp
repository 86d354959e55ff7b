#include "formats/callgrind/events.h"

#include <algorithm>

#include "formats/common/call_graphs.h"
#include "formats/common/text_scan.h"
#include "libconvert/support/text.h"
#include "libconvert/support/units.h"

namespace profconv::callgrind {

Event event_named(std::string_view name) {
  const std::string whole = repair_utf8(name);
  const size_t open = whole.rfind("_(");
  if (open == std::string::npos || open == 0 || !whole.ends_with(')')) {
    return {call_graph_metric(whole, "")};
  }
  std::string unit = whole.substr(open + 2, whole.size() - open - 3);
  if (unit == "µs") unit = "us";
  const auto step_ns = parse_duration_ns(is_digit(unit[0]) ? unit : '1' + unit);
  const bool is_time = step_ns && *step_ns > 0;
  Event event{call_graph_metric(whole.substr(0, open), is_time ? nanoseconds : unit),
              is_time ? *step_ns : 1};
  event.metric.aliases.push_back({whole});
  return event;
}

std::string event_name(std::string_view metric, std::string_view unit) {
  std::string name(metric);
  if (!unit.empty()) name += "_(" + std::string(unit == nanoseconds ? "ns" : unit) + ')';
  std::ranges::replace_if(name, is_blank, '_');
  return name;
}

}  // namespace profconv::callgrind
