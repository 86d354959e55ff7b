#include "libconvert/pipeline/batch.h"

#include "libconvert/model/event.h"
#include "libconvert/pipeline/contention.h"
#include "libconvert/pipeline/lender.h"
#include "libconvert/query/named_metrics.h"
#include "libconvert/query/time_steps.h"
#include "libconvert/query/window.h"
#include "libconvert/support/limits.h"
#include "libconvert/support/text.h"
#include "libconvert/transform/java_names.h"
#include "libconvert/transform/places.h"
#include "profconv/error.h"

namespace profconv {

namespace {

constexpr size_t recent_row_count = 4096;

// The part of a wait's value that lies before `time_ns`. Parts taken as differences of this add up
// to the whole, however they are rounded.
int64_t value_before(const Sample& wait, int64_t time_ns) {
  __extension__ using Wide = __int128;
  return static_cast<int64_t>(Wide{wait.value} * (time_ns - wait.time_ns) / wait.duration_ns);
}

}  // namespace

inline int64_t Batch::step_of(int64_t time_ns) {
  if (!step_.contains(time_ns)) {
    step_.start_ns = step_start(time_ns, needs_.origin_ns, needs_.step_ns);
    step_.end_ns = step_.start_ns + needs_.step_ns;
  }
  return step_.start_ns;
}

// The fields are passed one by one. Copying a whole sample that has just been filled in would stall
// until its stores are done.
inline void Batch::keep(const Sample& sample, const Metric& metric) {
  const StackId stack = sample.stack == StackId::root ? no_stack() : sample.stack;
  const bool is_exact = needs_.detail.time == TimeDetail::exact;
  int64_t time_ns = metric.shape == MetricShape::untimed ? needs_.origin_ns : sample.time_ns;
  if (!is_exact) time_ns = needs_.step_ns > 0 ? step_of(time_ns) : 0;

  const size_t position = samples_.size();
  if (position == samples_.capacity()) samples_.reserve(2 * position + 16);
  samples_.resize(position + 1);
  Sample& row = samples_[position];
  row.time_ns = time_ns;
  row.duration_ns = is_exact ? sample.duration_ns : 0;
  row.count = metric.has_count ? sample.count : 0;
  row.value = metric.has_value ? sample.value : 0;
  row.metric = sample.metric;
  row.stack = stack;
  row.thread = sample.thread;
  row.labels = sample.labels;
  if (is_exact) return;

  const uint64_t hash = key_hash(row);
  RecentRow& recent = recent_rows_[hash % recent_row_count];
  const auto tag = static_cast<uint32_t>(hash >> 32U);
  if (recent.tag == tag && recent.position < position && same_key(samples_[recent.position], row)) {
    add_to(samples_[recent.position], row);
    samples_.resize(position);
  } else {
    recent = {tag, static_cast<uint32_t>(position)};
  }
  last_position_ = recent.position;
}

// The slower way of adding samples, for the options that must look at each one: `--during`,
// `--clip`, `--metric contention` and the label `duration`.
struct Batch::Lending {
  static bool wants_own_duration(const Needs& needs) {
    return !needs.during && std::ranges::count(needs.detail.label_keys, duration_label) > 0;
  }
  static bool is_needed(const Needs& needs) {
    return needs.during || needs.clips_waits || names_metric(needs, contention_metric) ||
           wants_own_duration(needs);
  }

  explicit Lending(Batch& of) : batch(of), labels_duration(wants_own_duration(of.needs_)) {
    if (batch.needs_.during) lender.emplace(*batch.needs_.during, batch);
  }

  void add(Sample sample, const Metric& metric) {
    if (metric.shape == MetricShape::untimed && lender) {
      throw Error(ErrorKind::bad_query, "", "has no timestamps, so --during cannot apply");
    }
    if (metric.shape == MetricShape::slice && sample.duration_ns > 0)
      return add_slice_during(sample, metric);
    const bool is_contended = contention && sample.metric == lock && waits_for_lock(sample);
    if (!batch.lend_labels(sample)) return;
    if (labels_duration && metric.shape == MetricShape::interval) label_duration(sample);
    place(sample, metric);
    if (!is_contended) return;
    sample.metric = *contention;
    place(sample, metric);
  }

  bool waits_for_lock(const Sample& wait) {
    const std::optional<bool> answer = is_contention(batch.tables, wait);
    if (!answer) {
      batch.diagnostics.warn("unknown-wait",
                             "a wait does not say what it was for, so it does not count as "
                             "contention; --metric lock has all waits");
    }
    return answer.value_or(false);
  }

  void label_duration(Sample& sample) {
    const std::optional<StringId> key = batch.label_key(duration_label);
    if (!key || has_label(batch.tables, sample.labels, *key)) return;
    sample.labels =
        batch.with_label(sample.labels, label_of_duration(batch.tables, *key, sample.duration_ns));
  }

  // Cuts wherever an event starts or ends.
  void add_slice_during(const Sample& whole, const Metric& metric) {
    const int64_t end_ns = whole.time_ns + whole.duration_ns;
    for (Sample part = whole; part.time_ns < end_ns; part.time_ns += part.duration_ns) {
      part.labels = whole.labels;
      const bool is_inside = batch.lend_labels(part);
      part.duration_ns = std::min(end_ns, lender ? lender->until_ns() : end_ns) - part.time_ns;
      if (is_inside) batch.add_slice(part, metric);
      part.count = 0;
    }
  }

  void place(const Sample& sample, const Metric& metric) {
    const Needs& needs = batch.needs_;
    // The value of a traced call is its self time, and nothing says when that was spent.
    const bool is_wait = metric.shape == MetricShape::interval && metric.unit == nanoseconds &&
                         sample.duration_ns > 0 && metric.name != "trace";
    if (needs.clips_waits && is_wait) {
      clip(sample, metric);
    } else if (metric.shape == MetricShape::untimed || needs.window.contains(sample.time_ns)) {
      batch.keep(sample, metric);
    }
  }

  // Cuts at the window's edges and at every step. The wait is counted where it starts.
  void clip(const Sample& wait, const Metric& metric) {
    const Needs& needs = batch.needs_;
    const TimeRange inside = needs.window.within({wait.time_ns, wait.time_ns + wait.duration_ns});
    Sample part = wait;
    part.time_ns = inside.start_ns;
    for (int64_t parts = 0; part.time_ns < inside.end_ns; ++parts) {
      int64_t end_ns = inside.end_ns;
      // Steps outside the recording could be any number, so what lies there stays in one piece.
      if (needs.step_ns > 0 && parts <= most_time_steps) {
        end_ns = std::min(end_ns,
                          std::max(batch.step_of(part.time_ns) + needs.step_ns, needs.origin_ns));
      }
      part.duration_ns = end_ns - part.time_ns;
      part.count = part.time_ns == wait.time_ns ? wait.count : 0;
      part.value = value_before(wait, end_ns) - value_before(wait, part.time_ns);
      batch.keep(part, metric);
      part.time_ns = end_ns;
    }
  }

  Batch& batch;
  const bool labels_duration;
  std::optional<Lender> lender;
  MetricId lock{};
  std::optional<MetricId> contention;  // Set, with `lock`, once that is declared.
};

Batch::Batch(const Needs& needs, size_t input)
    : process{input}, needs_(needs), recent_rows_(recent_row_count) {
  if (Lending::is_needed(needs)) lending_ = std::make_unique<Lending>(*this);
}

Batch::~Batch() = default;

EventSink* Batch::event_sink() {
  if (!event_sink_ && needs_.events.make_sink)
    event_sink_ = needs_.events.make_sink({tables, process, needs_.window, needs_.origin_ns});
  return event_sink_.get();
}

void Batch::finish_events() {
  if (event_sink_) event_sink_->finish();
}

void Batch::release_stacks() {
  if (!event_sink_ || !event_sink_->holds_stacks()) tables.stacks = {};
}

std::optional<MetricId> Batch::metric(const Metric& metric) {
  Metric declared = metric;
  declared.name = repair_utf8(metric.name);
  declared.unit = repair_utf8(metric.unit);
  const MetricId id = tables.intern_metric(declared);
  Metric& known = tables.metrics[index_of(id)];
  if (declared.decimals > known.decimals) {
    const int64_t factor = power_of_ten(declared.decimals - known.decimals);
    for (Sample& sample : samples_) {
      if (sample.metric == id) sample.scale_weights(factor);
    }
  }
  known = std::move(declared);
  if (names_any_metric(needs_) && !names_metric(needs_, known)) return std::nullopt;
  if (known.name == "lock" && names_metric(needs_, contention_metric)) {
    lending_->lock = id;
    lending_->contention = this->metric(contention_part_of(known));
  }
  return id;
}

Function Batch::as_needed(Function function) {
  if (!needs_.detail.jvm_details) function.signature = {};
  if (!needs_.keep_generated_ids && function.owner != StringId::empty) {
    function.owner = plain_owners_.get(function.owner, [&] {
      return string(without_generated_ids(tables.strings[function.owner]));
    });
  }
  if (needs_.detail.names == NameDetail::labels) {
    // Here a file or module only serves to tell names apart, and one this long, such as a `data:`
    // URL, would never be shown.
    for (StringId* place : {&function.module, &function.file}) {
      if (tables.strings[*place].size() > long_name_bytes) *place = {};
    }
  }
  return function;
}

Frame Batch::as_needed(Frame frame) {
  if (frame.line > 0 && needs_.detail.names == NameDetail::labels) {
    // If the format gives no start line, only the frame's line tells anonymous functions apart.
    Function function = tables.functions[frame.function];
    if (function.file != StringId::empty && function.start_line == 0 &&
        is_anonymous(tables.strings[function.name])) {
      function.start_line = frame.line;
      frame.function = tables.functions.intern(function);
    }
  }
  if (!needs_.detail.lines || (frame.line < 0 && !needs_.detail.jvm_details)) frame.line = 0;
  if (!needs_.detail.jvm_details) frame.bytecode_index = 0;
  frame.kind = needs_.detail.kept_kind(frame.kind);
  return frame;
}

FrameId Batch::frame(std::string_view name, FrameKind kind) {
  return frame({.function = function({.name = string(name)}), .kind = kind});
}

StackId Batch::no_stack() {
  if (no_stack_ == StackId::root) {
    no_stack_ = stack(StackId::root, frame(no_stack_name, FrameKind::synthetic));
  }
  return no_stack_;
}

StackId Batch::truncated() {
  return stack(StackId::root, frame(truncated_name, FrameKind::synthetic));
}

ThreadId Batch::thread(Thread thread) {
  if (!needs_.detail.threads) return ThreadId::none;
  if (!needs_.detail.jvm_details) thread.file_id = 0;
  return tables.threads.intern(thread);
}

std::optional<StringId> Batch::label_key(std::string_view key) {
  if (!label_keys_.contains(key)) label_keys_.emplace(key);
  if (!needs_.wants_label(key)) return std::nullopt;
  return string(key);
}

LabelSetId Batch::with_label(LabelSetId set, const Label& label) {
  return tables.label_sets.intern(set, tables.labels.intern(label));
}

LabelSetId Batch::with_label(LabelSetId set, std::string_view key, std::string_view text) {
  const auto id = label_key(key);
  return id ? with_label(set, {.key = *id, .text = string(text)}) : set;
}

LabelSetId Batch::with_label(LabelSetId set, std::string_view key, int64_t number,
                             std::string_view unit) {
  const auto id = label_key(key);
  if (!id) return set;
  return with_label(
      set, {.key = *id, .number = number, .unit = string(unit), .kind = LabelKind::number});
}

void Batch::add(const Sample& sample) {
  const Metric& metric = tables.metric(sample.metric);
  if (metric.shape == MetricShape::untimed) {
    if (needs_.window != TimeRange::all()) throw_untimed();
    return lending_ ? lending_->add(sample, metric) : keep(sample, metric);
  }
  if (sample.time_ns < -max_time_ns || sample.duration_ns < 0 || sample.duration_ns > max_time_ns ||
      sample.time_ns > max_time_ns - sample.duration_ns) {
    throw Error(ErrorKind::bad_input, "", "has a time that is out of range; check it for damage");
  }
  sample_range_.extend({sample.time_ns, sample.time_ns + std::max<int64_t>(sample.duration_ns, 1)});
  if (lending_) [[unlikely]] {
    lending_->add(sample, metric);
  } else if (metric.shape == MetricShape::slice && sample.duration_ns > 0) {
    add_slice(sample, metric);
  } else if (needs_.window.contains(sample.time_ns)) {
    keep(sample, metric);
  }
}

bool Batch::lend_labels(Sample& sample) {
  return !lending_->lender || lending_->lender->lend(sample);
}

Batch::Row Batch::last_row() const {
  if (needs_.detail.time == TimeDetail::exact || lending_) return {};
  return {last_position_, needs_.step_ns > 0 ? step_.within(needs_.window) : needs_.window};
}

// Cuts at the window's edges and at every step. The call is counted where it opens.
void Batch::add_slice(Sample slice, const Metric& metric) {
  const int64_t end_ns = std::min(slice.time_ns + slice.duration_ns, needs_.window.end_ns);
  const int64_t scale = power_of_ten(metric.decimals);
  if (slice.time_ns < needs_.window.start_ns) {
    slice.time_ns = needs_.window.start_ns;
    slice.count = 0;
  }
  while (slice.time_ns < end_ns) {
    slice.duration_ns = end_ns - slice.time_ns;
    if (needs_.step_ns > 0) {
      const int64_t used_ns = slice.time_ns - step_of(slice.time_ns);
      slice.duration_ns = std::min(slice.duration_ns, needs_.step_ns - used_ns);
    }
    slice.value = multiply_weight(slice.duration_ns, scale);
    keep(slice, metric);
    slice.time_ns += slice.duration_ns;
    slice.count = 0;
  }
}

}  // namespace profconv
