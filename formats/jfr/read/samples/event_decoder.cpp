#include "formats/jfr/read/samples/event_decoder.h"

#include <fmt/core.h>

#include <map>

#include "formats/jfr/read/meaning/unseen.h"
#include "formats/jfr/read/meaning/wall_batch.h"
#include "formats/jfr/read/samples/context_reader.h"
#include "formats/jfr/read/samples/repeated_events.h"
#include "formats/jfr/read/samples/site_reader.h"
#include "libconvert/pipeline/metric_diagnostics.h"
#include "libconvert/query/named_metrics.h"

namespace profconv::jfr {
namespace {

// Events are read a block ahead of their use, so that their stacks can be read together.
constexpr size_t block_events = 64;
constexpr uint64_t many_events = 20'000;  // With fewer, looking for repeats does not pay.

struct PendingEvent {
  EventPlan* plan = nullptr;
  const char* at = nullptr;
  const char* end = nullptr;
  int64_t time_ns = 0;
  RepeatedEvents::Key key;
  EventFields fields;
};

class EventDecoder {
 public:
  EventDecoder(const ChunkPart& part, const FirstPassResults& first_pass, Batch& batch)
      : chunk_(part.chunk),
        settings_(part.settings),
        first_pass_(first_pass),
        batch_(batch),
        context_type_(chunk_.context_type()),
        // A context event applies whatever its time, and a slice may start before the window.
        window_(context_type_ == nullptr ? batch.needs().window : TimeRange::all()),
        plans_(chunk_.metadata().types().size()),
        contexts_(batch) {
    if (context_type_ == nullptr && chunk_.event_count() > many_events) repeats_.emplace();
  }

  [[gnu::always_inline]] void add(const Type& type, Cursor cursor) {
    std::unique_ptr<EventPlan>& plan = plans_[type.index];
    if (!plan) plan = std::make_unique<EventPlan>(type, chunk_, settings_, batch_);
    if (plan->is_done()) return;
    RepeatedEvents::Key key;
    // No time is longer than nine bytes, so reading it cannot fail.
    if (repeats_ && repeats_->pays() && plan->layout().starts_with_time() &&
        cursor.remaining() >= 9) {
      Cursor rest = cursor;
      const int64_t time_ns = chunk_.clock().time_ns(rest.raw_varint().value());
      key = RepeatedEvents::key_of(type, rest);
      if (repeats_->add_again(key, time_ns, batch_)) return;
    }
    add_to_block(*plan, cursor, key);
  }

  void flush() {
    if (waiting_ == 0) return;
    if (!sites_) sites_.emplace(chunk_, first_pass_.spans, batch_);
    const size_t count = std::exchange(waiting_, 0);
    for (size_t i = 0; i < count; ++i)
      site_keys_[i] = SiteReader::keys_of(*block_[i].plan, block_[i].fields);
    sites_->look_ahead({site_keys_.data(), count});
    for (size_t i = 0; i < count; ++i) {
      const PendingEvent& event = block_[i];
      try {
        if (context_type_ == nullptr) {
          add_event(event, sites_->site(*event.plan, site_keys_[i]));
        } else {
          add_own(event, site_keys_[i]);
        }
      } catch (const Damage& damage) {
        leave_out(event, damage);
      }
    }
  }

  void report_lacks() {
    for (const auto& [key, samples] : lacks_) {
      const auto& [metric, lack] = key;
      const bool is_stack = lack == MissingConstant::stack;
      const std::string what =
          is_stack
              ? fmt::format("a sample's stack is missing from this chunk, so it counts as {}",
                            no_stack_name)
              : "the name of a sample's method, class or thread is missing from this chunk, so it "
                "counts without that name";
      batch_.diagnostics.warn(kind_for_metric(is_stack ? "missing-stack" : "missing-name",
                                              batch_.tables.metric(metric).name),
                              fmt::format("byte {}: {}", chunk_.file_offset(), what), samples);
    }
  }

 private:
  void add_to_block(EventPlan& plan, Cursor cursor, const RepeatedEvents::Key& key) {
    PendingEvent& event = block_[waiting_];
    if (std::exchange(event.plan, &plan) != &plan) event.fields = {};
    event.at = cursor.at();
    event.end = cursor.at() + cursor.remaining();
    event.key = key;
    try {
      plan.layout().read(cursor, event.fields);
    } catch (const Damage& damage) {
      return leave_out(event, damage);
    }
    event.time_ns = chunk_.clock().time_ns(event.fields[Role::time]);
    if (!window_.contains(event.time_ns) && !reaches_into_window(event)) return;

    if (++waiting_ == block_events) flush();
  }

  [[nodiscard]] bool reaches_into_window(const PendingEvent& event) const {
    if (event.time_ns >= window_.start_ns) return false;
    if (event.plan->spreads_batches()) {
      return event.time_ns + event.plan->batch_span_ns(event.fields, chunk_.clock()) >=
             window_.start_ns;
    }
    if (!batch_.needs().clips_waits || !event.plan->layout().has(Role::duration)) return false;
    const auto ticks = static_cast<int64_t>(event.fields[Role::duration]);
    return window_.start_ns -
               std::clamp<int64_t>(chunk_.clock().duration_ns(ticks), 0, max_time_ns) <
           event.time_ns;
  }

  [[gnu::always_inline]] void add_event(const PendingEvent& event, Site& site) {
    const EventPlan& plan = *event.plan;
    const EventPlan::Route& route = site.route;
    const bool has_leaked =
        route.leak && first_pass_.leaks.contains(chunk_.file_offset_of(event.at));
    if (!route.metric && !has_leaked) return;

    Sample sample = sample_of(event, site, route.period);
    if (site.lack != MissingConstant::none) [[unlikely]] {
      if (route.metric) ++lacks_[{*route.metric, site.lack}];
      if (has_leaked) ++lacks_[{*route.leak, site.lack}];
    }
    if (plan.spreads_batches() && sample.count > 1) return add_batch(event, site, sample);
    if (plan.nests()) sample.value = self_time_ns(site, sample);
    if (!first_pass_.corrected_weights.empty()) cut_first_allocation(event, sample);
    add_sample(event, site, sample, has_leaked);
    if (event.key.type != nullptr) expect_repeats(event, site, sample);
  }

  // Call it just after adding the sample. Where its fate depends on more than its bytes, or where
  // it is to be warned of, an event is not a repeat.
  void expect_repeats(const PendingEvent& event, const Site& site, const Sample& sample) {
    if (site.route.leak || site.lack != MissingConstant::none || event.plan->nests() ||
        !first_pass_.corrected_weights.empty() || !window_.contains(sample.time_ns)) {
      return;
    }
    Batch::Row row = batch_.last_row();
    row.times = row.times.within({0, max_time_ns - sample.duration_ns});
    if (site.thread != nullptr) row.times = row.times.within(site.thread->spans.unchanged());
    repeats_->remember(event.key, row, sample);
  }

  void add_batch(const PendingEvent& event, Site& site, const Sample& whole) {
    const int64_t span_ns = event.plan->batch_span_ns(event.fields, chunk_.clock());
    if (whole.time_ns > max_time_ns - span_ns) throw Damage("its time is out of range");
    const bool times_matter = batch_.needs().detail.time != TimeDetail::none ||
                              batch_.needs().during || first_pass_.spans.saw_any() ||
                              !window_.contains(whole.time_ns) ||
                              !window_.contains(whole.time_ns + span_ns);
    if (!times_matter) return add_sample(event, site, whole, false);
    spread_batch(whole.count, span_ns, [&](int64_t offset_ns, int64_t count) {
      Sample sample = whole;
      sample.time_ns += offset_ns;
      sample.count = count;
      sample.value = count * site.route.period;
      if (window_.contains(sample.time_ns)) add_sample(event, site, sample, false);
    });
  }

  // Without a first pass, only this chunk's calls are known.
  int64_t self_time_ns(const Site& site, const Sample& call) {
    if (site.thread == nullptr) return call.value;
    const TracedCalls::Call key{site.thread->identity, call.time_ns + call.duration_ns,
                                call.duration_ns};
    if (first_pass_.calls.saw_any()) return first_pass_.calls.self_ns(key);
    if (!chunk_calls_) {
      chunk_calls_.emplace().add_chunk(chunk_);
      chunk_calls_->finish();
    }
    if (call.time_ns < chunk_.header().start_ns) {
      batch_.diagnostics.warn(
          kind_for_metric("split-call", "trace"),
          fmt::format("byte {}: a traced call began before this chunk, so calls inside it may "
                      "count twice; give --metric trace to have all chunks searched for them",
                      chunk_.file_offset()));
    }
    return chunk_calls_->self_ns(key);
  }

  [[gnu::always_inline]] void add_sample(const PendingEvent& event, Site& site, Sample sample,
                                         bool has_leaked) {
    const EventPlan& plan = *event.plan;
    const EventPlan::Route& route = site.route;
    sample.labels = sites_->labels_at(site, sample.time_ns);
    if (!plan.wanted_fields().empty()) sample.labels = with_fields(sample.labels, event);
    if (route.metric) {
      sample.metric = *route.metric;
      batch_.add(sample);
    }
    if (has_leaked) {
      sample.metric = *route.leak;
      batch_.add(sample);
    }
  }

  void cut_first_allocation(const PendingEvent& event, Sample& sample) {
    const auto cut = first_pass_.corrected_weights.find(chunk_.file_offset_of(event.at));
    if (cut == first_pass_.corrected_weights.end() || event.plan->metric_name() != "alloc") return;
    sample.value = cut->second;
    batch_.diagnostics.note(kind_for_metric("first-allocation", "alloc"),
                            "a thread's first allocation sample holds all that it allocated before "
                            "the recording, so it is cut to an ordinary weight; --metric "
                            "jdk.ObjectAllocationSample gives the weights as written");
  }

  LabelSetId with_fields(LabelSetId labels, const PendingEvent& event) {
    Cursor cursor(event.at, event.end);
    const Field* next = event.plan->type().fields.data();
    for (const auto& [field, key] : event.plan->wanted_fields()) {
      for (; next != field; ++next) skip_field(cursor, *next);
      const Cursor start = cursor;
      skip_field(cursor, *next++);  // So that a value cannot reach into the next event.
      labels = sites_->attributes().with_field(labels, key, *field,
                                               chunk_.pools().value_of(*field, start));
    }
    return labels;
  }

  // In a file of our own, the last context says what an event is.
  void add_own(const PendingEvent& event, const Site::Keys& keys) {
    EventPlan& plan = *event.plan;
    if (&plan.type() == context_type_) {
      context_ = Context{};  // If this one is damaged, the one before must not go on.
      Cursor whole(event.at, event.end);
      skip_value(whole, plan.type());
      context_ = contexts_.read(Value(chunk_.pools(), plan.type(), event.at));
      return;
    }
    if (!context_) throw Damage("no context says what it is");
    if (!context_->metric) return;
    const bool has_value = plan.layout().has(Role::value) || plan.layout().value_is_duration() ||
                           context_->has_weights;
    const Site site = sites_->site_in_context(plan, keys);
    Sample sample = sample_of(event, site, has_value ? 0 : context_->period);
    if (site.lack != MissingConstant::none) ++lacks_[{*context_->metric, site.lack}];
    if (context_->has_weights) {
      sample.count = context_->count;
      if (!(batch_.needs().as_written && plan.layout().is_trace())) sample.value = context_->value;
    }
    sample.metric = *context_->metric;
    sample.labels = context_->labels;
    batch_.add(sample);
  }

  [[gnu::always_inline]] Sample sample_of(const PendingEvent& event, const Site& site,
                                          int64_t period) {
    Sample sample = event.plan->weigh(event.fields, chunk_.clock());
    if (std::abs(event.time_ns) > max_time_ns - sample.duration_ns)
      throw Damage("its time is out of range");
    if (period != 0) sample.value = multiply_weight(sample.count, period);
    sample.time_ns = event.time_ns;
    sample.stack = site.stack;
    if (site.thread != nullptr) sample.thread = site.thread->id;
    return sample;
  }

  void leave_out(const PendingEvent& event, const Damage& damage) {
    batch_.diagnostics.warn("bad-event",
                            fmt::format("byte {}: an event is left out, as {}",
                                        chunk_.file_offset_of(event.at), damage.what()));
  }

  const Chunk& chunk_;
  const Settings& settings_;
  const FirstPassResults& first_pass_;
  Batch& batch_;
  const Type* context_type_;
  const TimeRange window_;
  std::vector<std::unique_ptr<EventPlan>> plans_;
  std::optional<RepeatedEvents> repeats_;
  std::optional<SiteReader> sites_;
  ContextReader contexts_;
  std::optional<Context> context_;
  std::optional<TracedCalls> chunk_calls_;
  std::map<std::pair<MetricId, MissingConstant>, uint64_t> lacks_;  // How many samples have each.

  std::array<PendingEvent, block_events> block_;
  std::array<Site::Keys, block_events> site_keys_;
  size_t waiting_ = 0;
};

}  // namespace

void declare_metrics(const Chunk& chunk, const Settings& settings, Batch& batch) {
  if (chunk.context_type() != nullptr) return declare_own_metrics(chunk, batch);
  const bool has_window = batch.needs().window != TimeRange::all();
  if (names_any_metric(batch.needs())) {
    if (settings.wall_period_ns != 0 && chunk.metadata().find("datadog.MethodSample") == nullptr)
      declare_empty(standard_metric_of("wall", settings), batch);
    for (const Type& type : chunk.metadata().types()) {
      if (settings.enabled.contains(type.name) || (has_window && chunk.events_of(&type) > 0))
        EventPlan(type, chunk, settings, batch).declare_if_named();
    }
  }
  if (!has_window) return;
  for (const Type& type : chunk.metadata().types()) {
    if (chunk.events_of(&type) > 0) EventPlan(type, chunk, settings, batch).declare_early();
  }
}

void decode_events(const ChunkPart& part, const FirstPassResults& first_pass, Batch& batch) {
  EventDecoder decoder(part, first_pass, batch);
  part.chunk.for_each_event([&](const Type& type, Cursor event) { decoder.add(type, event); },
                            part.part, part.parts);
  decoder.flush();
  decoder.report_lacks();
  if (part.part == 0)
    report_missing_events(part.chunk, part.settings, batch.needs(), batch.diagnostics);
}

}  // namespace profconv::jfr
