#include "formats/jfr/event_decoder.h"

#include <fmt/core.h>

#include "formats/jfr/attribute_reader.h"
#include "formats/jfr/context_reader.h"
#include "formats/jfr/event_metrics.h"
#include "formats/jfr/own_types.h"
#include "formats/jfr/stack_reader.h"

namespace profconv::jfr {
namespace {

// A metric, declared at its first event in the window, so that only what is there is listed.
struct Target {
  Metric metric;
  bool declared = false;
  std::optional<MetricId> id{};
};

// How the events of one type become samples.
struct Plan {
  explicit Plan(const Type& type) : layout(type) {}

  EventLayout layout;
  std::optional<Target> target;
  std::optional<Target> wall;  // For execution samples whose state says so.
  std::optional<Target> leak;
  FrameKind class_kind = FrameKind::object_class;
  IdCache<FunctionId, FrameId> class_frames;
  std::vector<std::pair<std::string_view, StringId>> wanted_fields;
  bool is_done = false;  // Its metrics are declared, and none is wanted.
};

class EventDecoder {
 public:
  EventDecoder(const ChunkPart& part, const Lookahead& lookahead, Batch& batch)
      : chunk_(part.chunk),
        settings_(part.settings),
        lookahead_(lookahead),
        batch_(batch),
        window_(batch.needs().window),
        context_type_(chunk_.metadata().find(context_event)),
        plans_(chunk_.metadata().types().size()) {}

  void add(const Type& type, Cursor event) {
    std::unique_ptr<Plan>& plan = plans_[type.index];
    if (!plan) plan = make_plan(type);
    if (plan->is_done) return;
    try {
      if (&type == context_type_) {
        context_ = Context{};
        context_ = read_context(Value(chunk_.pools(), type, event.at()), batch_);
      } else {
        add_event(*plan, type, event);
      }
    } catch (const Damage& damage) {
      batch_.diagnostics.warn("bad-event",
                              fmt::format("byte {}: an event is left out, as {}",
                                          chunk_.file_offset_of(event.at()), damage.what()));
    }
  }

 private:
  std::unique_ptr<Plan> make_plan(const Type& type) {
    auto plan = std::make_unique<Plan>(type);
    const auto metric = metric_of(plan->layout, chunk_, settings_, batch_.needs().metric);
    plan->is_done = !metric && &type != context_type_;
    if (!metric) return plan;
    plan->target = {*metric};
    if (metric->name == "cpu") plan->wall = {standard_metric_of("wall", settings_)};
    if (metric->name == "nativemem") plan->leak = {standard_metric_of("leak", settings_)};
    if (type.name == "jdk.ObjectAllocationOutsideTLAB" ||
        type.name == "jdk.ObjectAllocationSample") {
      plan->class_kind = FrameKind::object_class_large;
    }
    return plan;
  }

  std::optional<MetricId> declare(Plan& plan, Target& target) {
    if (target.declared) return target.id;
    target.declared = true;
    const auto earlier = batch_.tables.find_metric(target.metric.name);
    target.id = batch_.metric(earlier ? batch_.tables.metric(*earlier) : target.metric);
    if (!target.id || !plan.wanted_fields.empty()) return target.id;
    for (const Field* field : plan.layout.label_fields()) {
      if (const auto key = batch_.label_key(field->name))
        plan.wanted_fields.emplace_back(field->name, *key);
    }
    return target.id;
  }

  void add_event(Plan& plan, const Type& type, Cursor event) {
    const EventLayout& layout = plan.layout;
    const EventFields fields = layout.read(event);
    const int64_t time_ns = chunk_.clock().time_ns(fields[Role::time]);
    // A slice of our own may start before the window and reach into it.
    if (!window_.contains(time_ns) && !context_) return;
    if (!attributes_) attributes_.emplace(chunk_, lookahead_.spans, batch_);
    Sample sample = weigh(layout, fields, time_ns);
    if (context_) return add_in_context(plan, fields, sample);

    const auto state = layout.has(Role::state)
                           ? attributes_->state(checked(layout, Role::state), fields[Role::state])
                           : AttributeReader::State{};
    Target& target = plan.wall && state.means_wall ? *plan.wall : *plan.target;
    const std::optional<MetricId> metric = declare(plan, target);
    const std::optional<MetricId> leak = plan.leak ? declare(plan, *plan.leak) : std::nullopt;
    if (target.metric.only_by_name && fields[Role::stack] != 0) {
      target.metric.only_by_name = false;
      batch_.tables.metrics[index_of(*batch_.tables.find_metric(target.metric.name))].only_by_name =
          false;
    }
    if (!metric && !leak) {
      plan.is_done = !plan.wall && !target.metric.only_by_name;
      return;
    }
    const bool has_leaked = leak && lookahead_.leaks.contains(chunk_.file_offset_of(event.at()));
    if (!metric && !has_leaked) return;

    if (target.metric.period != 0)
      sample.value = multiply_weight(sample.count, target.metric.period);
    locate(plan, fields, sample);
    sample.labels = attributes_->with(sample.labels, state.label);
    for (const auto& [name, key] : plan.wanted_fields) {
      sample.labels = attributes_->with_field(sample.labels, key,
                                              Value(chunk_.pools(), type, event.at())[name]);
    }
    if (metric) emit(sample, *metric);
    if (has_leaked) emit(sample, *leak);
  }

  void add_in_context(Plan& plan, const EventFields& fields, Sample sample) {
    if (!context_->metric) return;
    if (context_->has_weights) {
      sample.count = context_->count;
      sample.value = context_->value;
    } else if (!plan.layout.has(Role::value) && !plan.layout.value_is_duration()) {
      sample.value = multiply_weight(sample.count, context_->period);
    }
    locate(plan, fields, sample);
    sample.labels = context_->labels;
    emit(sample, *context_->metric);
  }

  [[nodiscard]] Sample weigh(const EventLayout& layout, const EventFields& fields,
                             int64_t time_ns) const {
    const auto number = [&](Role role) { return static_cast<int64_t>(fields[role]); };
    Sample sample{.time_ns = time_ns,
                  .count = layout.has(Role::count) ? number(Role::count) : 1,
                  .value = number(Role::value)};
    if (layout.has(Role::duration)) {
      sample.duration_ns = std::max<int64_t>(chunk_.clock().duration_ns(number(Role::duration)), 0);
    }
    if (layout.value_is_ticks()) {
      sample.value = layout.value_is_duration() ? sample.duration_ns
                                                : chunk_.clock().duration_ns(sample.value);
    }
    if (std::abs(time_ns) > max_time_ns - sample.duration_ns)
      throw Damage("its time is out of range");
    return sample;
  }

  // Sets the thread, the stack, and the labels of spans and class.
  void locate(Plan& plan, const EventFields& fields, Sample& sample) {
    const EventLayout& layout = plan.layout;
    if (layout.has(Role::thread)) {
      auto& thread = attributes_->thread(checked(layout, Role::thread), fields[Role::thread]);
      sample.thread = thread.id;
      sample.labels = attributes_->span_labels(thread.spans.tags_at(sample.time_ns));
    }
    const Type& stack_type = checked(layout, Role::stack);
    if (!stacks_) stacks_.emplace(chunk_.metadata(), chunk_.pools(), stack_type, batch_);
    const std::optional<StackId> stack = stacks_->stack(fields[Role::stack]);
    sample.stack = stack ? *stack : lose_stack();
    if (!layout.has(Role::object_class)) return;
    const auto found =
        attributes_->object_class(checked(layout, Role::object_class), fields[Role::object_class]);
    if (found.function == FunctionId::none) return;
    const FrameId leaf = plan.class_frames.get(
        found.function, [&] { return batch_.frame({found.function, plan.class_kind}); });
    sample.stack = batch_.stack(sample.stack, leaf);
    sample.labels = attributes_->with(sample.labels, found.label);
  }

  // Results are cached by a key's place in its pool, so a role must keep to one pool.
  const Type& checked(const EventLayout& layout, Role role) {
    const Type*& known = role_types_[static_cast<size_t>(role)];
    if (known == nullptr) known = layout.type_of(role);
    if (known != layout.type_of(role)) throw Damage("one of its fields has an odd type");
    return *known;
  }

  StackId lose_stack() {
    if (lost_stack_message_.empty()) {
      lost_stack_message_ =
          fmt::format("byte {}: a sample's stack is missing from this chunk, so it counts as {}",
                      chunk_.file_offset(), no_stack_name);
    }
    batch_.diagnostics.warn("missing-stack", lost_stack_message_);
    return batch_.no_stack();
  }

  void emit(Sample sample, MetricId metric) {
    sample.metric = metric;
    batch_.add(sample);
  }

  const Chunk& chunk_;
  const Settings& settings_;
  const Lookahead& lookahead_;
  Batch& batch_;
  const TimeRange window_;
  const Type* context_type_;
  std::vector<std::unique_ptr<Plan>> plans_;
  std::array<const Type*, static_cast<size_t>(Role::none)> role_types_{};
  std::optional<AttributeReader> attributes_;
  std::optional<StackReader> stacks_;
  std::optional<Context> context_;
  std::string lost_stack_message_;
};

}  // namespace

void decode_events(const ChunkPart& part, const Lookahead& lookahead, Batch& batch) {
  EventDecoder decoder(part, lookahead, batch);
  part.chunk.for_each_event([&](const Type& type, Cursor event) { decoder.add(type, event); },
                            part.part, part.parts);
}

}  // namespace profconv::jfr
