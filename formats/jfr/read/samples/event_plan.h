// How the events of one type, in one chunk, become samples.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "formats/jfr/read/meaning/event_metrics.h"
#include "libconvert/pipeline/batch.h"

namespace profconv::jfr {

class EventPlan {
 public:
  // The metrics that an event's sample is added to. Both are empty if the query wants neither.
  struct Route {
    std::optional<MetricId> metric{};
    std::optional<MetricId> leak{};  // If the allocation turns out to be one.
    int64_t period = 0;
  };

  EventPlan(const Type& type, const Chunk& chunk, const Settings& settings, Batch& batch);

  // Also declares the metric, at its first event in the window, so that only metrics that have
  // events are listed.
  Route route(bool state_means_wall, bool has_stack);

  // Declares a standard metric now, so that a window does not change which is the default.
  void declare_early();
  // Declares its metric if the query names it, so that without events it is zero and not missing.
  void declare_if_named();

  // A sample with the event's weights and duration. Where the value follows from the sampling
  // period, the caller sets it.
  [[nodiscard, gnu::always_inline]] Sample weigh(const EventFields& fields,
                                                 const TickClock& clock) const {
    const auto number = [&](Role role) { return static_cast<int64_t>(fields[role]); };
    Sample sample{.count = layout_.has(Role::count) ? number(Role::count) : 1,
                  .value = number(Role::value)};
    if (layout_.has(Role::duration)) {
      sample.duration_ns = std::max<int64_t>(clock.duration_ns(number(Role::duration)), 0);
    }
    if (layout_.value_is_ticks()) {
      sample.value =
          layout_.value_is_duration() ? sample.duration_ns : clock.duration_ns(sample.value);
    }
    if (layout_.has(Role::scale)) sample.value = scaled(sample.value, fields.scale());
    return sample;
  }

  // Whether an event may stand for several samples at different times.
  [[nodiscard]] bool spreads_batches() const { return spreads_batches_; }
  // From the first of those to the last.
  [[nodiscard]] int64_t batch_span_ns(const EventFields& fields, const TickClock& clock) const;
  // Whether an event's duration includes that of other events, which must be taken out.
  [[nodiscard]] bool nests() const { return nests_; }

  // Whether more events of this type could add nothing.
  [[nodiscard]] bool is_done() const { return is_done_; }
  [[nodiscard]] const Type& type() const { return type_; }
  [[nodiscard]] const EventLayout& layout() const { return layout_; }
  [[nodiscard]] const std::string& metric_name() const { return target_->metric.name; }
  [[nodiscard]] FrameKind class_kind() const { return class_kind_; }
  // Each field that the query wants as a label, in the type's order, with its key.
  [[nodiscard]] const std::vector<std::pair<const Field*, StringId>>& wanted_fields() const {
    return wanted_fields_;
  }

 private:
  struct Target {
    Metric metric;
    bool declared = false;
    std::optional<MetricId> id{};
  };

  static int64_t scaled(int64_t value, float scale);
  std::optional<MetricId> declare(Target& target);

  const Type& type_;
  Batch& batch_;
  EventLayout layout_;
  std::optional<Target> target_;
  std::optional<Target> wall_;
  std::optional<Target> leak_;
  std::vector<std::pair<const Field*, StringId>> wanted_fields_;
  FrameKind class_kind_;
  bool is_done_ = false;
  bool spreads_batches_ = false;
  bool nests_ = false;
};

}  // namespace profconv::jfr
