#include "sampler/recording.h"

namespace profconv::sampler {
namespace {

constexpr int64_t chunk_ns = 2 * second_ns;
constexpr size_t most_samples_in_chunk = 1U << 18U;
constexpr size_t most_table_entries = 1U << 19U;

}  // namespace

Recording::Recording(const RecordOptions& options, ChunkSink& sink, int64_t start_ns)
    : sink_(sink), unix_offset_ns_(now_ns(CLOCK_REALTIME) - now_ns()), chunk_start_ns_(start_ns) {
  for (const EventSpec& spec : options.events) {
    metrics_.push_back(spec.is_recorded ? tables_.intern_metric(metric_of(spec, options))
                                        : MetricId{});
  }
}

bool Recording::advance_to(int64_t time_ns) {
  if (time_ns - chunk_start_ns_ < chunk_ns && samples_.size() < most_samples_in_chunk) return false;
  write_chunk(time_ns);
  return shrink_tables();
}

void Recording::finish(int64_t end_ns) { write_chunk(end_ns); }

void Recording::write_chunk(int64_t end_ns) {
  std::vector<Sample> samples(samples_.begin(), samples_.end());
  samples_.clear();
  for (Sample& sample : samples) {
    count(sample);
    // An event can be delivered after its chunk was closed.
    sample.time_ns = std::max(sample.time_ns, chunk_start_ns_) + unix_offset_ns_;
  }
  sink_.write(tables_, samples, {chunk_start_ns_ + unix_offset_ns_, end_ns + unix_offset_ns_});
  totals_.duration_ns += end_ns - chunk_start_ns_;
  chunk_start_ns_ = end_ns;
}

void Recording::count(const Sample& sample) {
  ++totals_.samples;
  StackId outermost = sample.stack;
  while (tables_.stacks.parent_of(outermost) != StackId::root) {
    outermost = tables_.stacks.parent_of(outermost);
  }
  if (tables_.frames[tables_.stacks.last_of(outermost)].kind == FrameKind::synthetic) {
    ++totals_.truncated;
  }
  if (tables_.metric(sample.metric).name == "cpu") {
    ++totals_.cpu_samples;
    totals_.cpu_ns += sample.value;
  }
}

// Tables only grow, so a long recording starts them afresh now and then.
bool Recording::shrink_tables() {
  if (tables_.stacks.size() + tables_.threads.size() < most_table_entries) return false;
  Tables fresh;
  fresh.metrics = tables_.metrics;
  tables_ = std::move(fresh);
  return true;
}

}  // namespace profconv::sampler
