#include "formats/jfr/event_metrics.h"

namespace profconv::jfr {
namespace {

// Both families estimate the same bytes, so adding them would double the total.
bool is_second_estimate(std::string_view type_name, const Chunk& chunk) {
  const auto has = [&](std::string_view name) {
    return chunk.events_of(chunk.metadata().find(name)) > 0;
  };
  return type_name == "jdk.ObjectAllocationSample" &&
         (has("jdk.ObjectAllocationInNewTLAB") || has("jdk.ObjectAllocationOutsideTLAB"));
}

Metric own_metric(const EventLayout& layout, const Settings& settings) {
  const EventMeaning& meaning = layout.meaning();
  Metric metric{.shape = MetricShape::point};
  if (!meaning.metric.empty()) {
    const bool is_wall = meaning.metric == "cpu" && settings.samples_are_wall;
    metric = standard_metric_of(is_wall ? "wall" : meaning.metric, settings);
    // Its events may be of both clocks, which have different periods.
    if (meaning.metric == "cpu" && !is_wall && settings.wall_period_ns != 0) {
      metric.has_value = false;
      metric.period = 0;
    }
  } else if (layout.value_is_duration()) {
    metric = *standard_metric("lock");
  }
  metric.name = meaning.type;
  metric.rank = other_metric_rank + (meaning.type.ends_with(".ExecutionSample") ? 0 : 1);
  metric.only_by_name = true;  // Until an event with a stack turns up.
  return metric;
}

}  // namespace

Metric standard_metric_of(std::string_view name, const Settings& settings) {
  Metric metric = standard_metric(name).value();
  if (name == "cpu" || name == "wall") {
    metric.period = name == "cpu" ? settings.cpu_period_ns : settings.wall_period_ns;
    metric.has_value = metric.period != 0;
  }
  return metric;
}

std::optional<Metric> metric_of(const EventLayout& layout, const Chunk& chunk,
                                const Settings& settings, std::string_view wanted) {
  const EventMeaning& meaning = layout.meaning();
  if (!layout.has(Role::stack)) return std::nullopt;
  if (modern_type_name(wanted) == meaning.type) {
    Metric metric = own_metric(layout, settings);
    metric.name = wanted;
    return metric;
  }
  if (meaning.type == "profiler.Free" || meaning.type.starts_with("jdk.Active"))
    return std::nullopt;
  if (meaning.metric.empty() || is_second_estimate(meaning.type, chunk))
    return own_metric(layout, settings);
  const bool is_wall = meaning.metric == "cpu" && settings.samples_are_wall;
  return standard_metric_of(is_wall ? "wall" : meaning.metric, settings);
}

std::optional<int64_t> most_delay_ns(std::string_view metric, const Settings& settings) {
  constexpr int64_t second_ns = 1'000'000'000;
  // One event stands for up to a thousand samples of an idle thread, and has the first one's time.
  constexpr int64_t most_batched = 1001;
  if (metric == "wall" && settings.wall_period_ns > 0 &&
      settings.wall_period_ns < 3600 * second_ns) {
    return second_ns + most_batched * settings.wall_period_ns;
  }
  for (const std::string_view sampled : {"cpu", "cpu-time", "alloc", "nativemem", "leak"}) {
    if (metric == sampled) return second_ns;
  }
  return std::nullopt;
}

}  // namespace profconv::jfr
