#include "formats/jfr/read/samples/event_plan.h"

#include <cmath>

#include "formats/jfr/wire/own_types.h"
#include "libconvert/query/named_metrics.h"

namespace profconv::jfr {
namespace {

FrameKind class_kind_of(const Type& type) {
  const bool is_large =
      type.name == "jdk.ObjectAllocationOutsideTLAB" || type.name == "jdk.ObjectAllocationSample";
  return is_large ? FrameKind::object_class_large : FrameKind::object_class;
}

}  // namespace

EventPlan::EventPlan(const Type& type, const Chunk& chunk, const Settings& settings, Batch& batch)
    : type_(type), batch_(batch), layout_(type), class_kind_(class_kind_of(type)) {
  const auto metric = metric_of(layout_, chunk, settings, batch.needs());
  is_done_ = !metric && type.name != context_event;
  if (!metric) return;
  target_ = {*metric};
  if (metric->name == "cpu") wall_ = {standard_metric_of("wall", settings)};
  if (metric->name == "nativemem") leak_ = {standard_metric_of("leak", settings)};

  // In our own files each event is one sample, with the weight that it is meant to have.
  if (batch.needs().as_written || chunk.context_type() != nullptr) return;
  spreads_batches_ = type.name == "profiler.WallClockSample" && layout_.has(Role::count);
  nests_ = layout_.is_trace();
}

int64_t EventPlan::scaled(int64_t value, float scale) {
  const double product = static_cast<double>(value) * static_cast<double>(scale);
  if (std::isnan(product) || product < 0 || product >= 9e18)
    throw Damage("its weight is out of range");
  return std::llround(product);
}

int64_t EventPlan::batch_span_ns(const EventFields& fields, const TickClock& clock) const {
  const auto samples = static_cast<int64_t>(fields[Role::count]);
  if (samples <= 1) return 0;
  if (layout_.has(Role::time_span))
    return std::max<int64_t>(clock.duration_ns(static_cast<int64_t>(fields[Role::time_span])), 0);
  const int64_t period_ns = target_ ? target_->metric.period : 0;
  return std::min(period_ns, max_chunk_ns / samples) * (samples - 1);
}

void EventPlan::declare_if_named() {
  for (const std::optional<Target>& target : {target_, leak_}) {
    if (target) declare_empty(target->metric, batch_);
  }
}

void EventPlan::declare_early() {
  if (target_ && !target_->metric.only_by_name) declare(*target_);
}

EventPlan::Route EventPlan::route(bool state_means_wall, bool has_stack) {
  Target& target = wall_ && state_means_wall ? *wall_ : *target_;
  if (target.metric.only_by_name && has_stack) {
    target.metric.only_by_name = false;
    target.declared = false;
  }
  const Route route{declare(target), leak_ ? declare(*leak_) : std::nullopt, target.metric.period};
  const Needs& needs = batch_.needs();
  const bool next_may_differ = wall_ && (names_metric(needs, "cpu") || names_metric(needs, "wall"));
  is_done_ = !route.metric && !route.leak && !next_may_differ && !target.metric.only_by_name;
  return route;
}

std::optional<MetricId> EventPlan::declare(Target& target) {
  if (std::exchange(target.declared, true)) return target.id;
  target.id = batch_.metric(target.metric);
  if (!target.id || !wanted_fields_.empty()) return target.id;
  for (const Field* field : layout_.label_fields()) {
    if (const auto key = batch_.label_key(field->name)) wanted_fields_.emplace_back(field, *key);
  }
  return target.id;
}

}  // namespace profconv::jfr
