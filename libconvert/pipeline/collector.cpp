#include "libconvert/pipeline/collector.h"

#include <algorithm>

#include "libconvert/pipeline/source_marks.h"
#include "libconvert/query/window.h"
#include "libconvert/support/ordered_work.h"

namespace profconv {
namespace {

// The time step doubles until the rows fit this budget, but grows at most 16-fold, so that a
// timeline of 1,000 steps keeps about 60.
constexpr size_t step_row_budget = size_t{1} << 20U;
constexpr int64_t most_step_growth = 16;
constexpr size_t rows_per_slice = 8192;

// Merges two descriptions of one metric: `known` keeps only what is true of both.
void reconcile(Metric& known, const Metric& other) {
  known.has_count = known.has_count && other.has_count;
  known.has_value = known.has_value && other.has_value && known.unit == other.unit;
  if (other.shape == MetricShape::untimed) known.shape = MetricShape::untimed;
  if (known.period != other.period) known.period = 0;
  if (known.weight_as_default != other.weight_as_default) known.weight_as_default.reset();
  known.rank = std::min(known.rank, other.rank);
  known.estimated_stacks = known.estimated_stacks || other.estimated_stacks;
  known.only_by_name = known.only_by_name && other.only_by_name;
  for (const MetricAlias& alias : other.aliases) {
    if (std::find(known.aliases.begin(), known.aliases.end(), alias) == known.aliases.end()) {
      known.aliases.push_back(alias);
    }
  }
}

}  // namespace

Collector::Collector(const Needs& needs) : needs_(needs), step_ns_(needs.step_ns) {
  profile_.samples = SampleStore(needs.detail.order);
}

void Collector::add(const Batch& batch, SelectedRows& selected, Source& source) {
  label_keys_.insert(batch.label_keys().begin(), batch.label_keys().end());
  TableMap map(batch.tables, profile_.tables);
  selected.threads.copy_all([&](ThreadId thread) { return map.thread(thread); });
  selected.label_sets.copy_all([&](LabelSetId set) { return map.labels(set); });
  selected.stacks.merge_into(profile_.tables);
  greatest_depth_ = std::max(greatest_depth_, selected.stacks.greatest_depth());

  std::vector<MetricLink> links;
  for (const Metric& metric : batch.tables.metrics) {
    const RowTally& part = selected.tallies[links.size()];
    const MetricLink& to = links.emplace_back(link(metric));
    source.metrics.insert(to.id);
    add_tally(part, to, selected);
    tallies_[index_of(to.id)].rates.add(source.origin.name, metric, part.absolute_count * to.factor,
                                        part.absolute_value * to.factor);
  }

  const std::optional<int64_t> time_ns = placed_time_ns(batch, source, needs_);
  const std::span<Sample> rows = selected.rows;
  share_in_slices(rows.size(), rows_per_slice, [&](size_t begin, size_t end) {
    for (Sample& row : rows.subspan(begin, end - begin)) {
      const MetricLink& to = links[index_of(row.metric)];
      row.metric = to.id;
      row.scale_weights(to.factor);
      row.time_ns = time_ns.value_or(row.time_ns);
      row.stack = selected.stacks.merged(row.stack);
      row.thread = selected.threads.copy_of(row.thread);
      row.labels = selected.label_sets.copy_of(row.labels);
    }
  });
  keep(rows);
  add_call_graph(batch.call_graph, links, map);
  source.has_call_graph = source.has_call_graph || !batch.call_graph.empty();
  coarsen_steps();
}

Profile Collector::take_profile() {
  if (needs_.detail.time != TimeDetail::exact) profile_.samples = SampleStore(sums_.take());
  profile_.step_ns = step_ns_;
  return std::move(profile_);
}

Collector::MetricLink Collector::link(const Metric& metric) {
  const MetricId id = profile_.tables.intern_metric(metric);
  tallies_.resize(profile_.tables.metrics.size());
  Metric& known = profile_.tables.metrics[index_of(id)];
  reconcile(known, metric);
  if (metric.decimals > known.decimals) {
    rescale(id, power_of_ten(metric.decimals - known.decimals));
    known.decimals = metric.decimals;
  }
  return {id, power_of_ten(known.decimals - metric.decimals)};
}

void Collector::rescale(MetricId metric, int64_t factor) {
  MetricTally& tally = tallies_[index_of(metric)];
  tally.absolute_count = multiply_weight(tally.absolute_count, factor);
  tally.absolute_value = multiply_weight(tally.absolute_value, factor);
  const auto scale = [&](Sample& sample) {
    if (sample.metric == metric) sample.scale_weights(factor);
    return true;
  };
  std::for_each(sums_.rows().begin(), sums_.rows().end(), scale);
  profile_.samples.rewrite(scale);
  for (CallGraph::Node& node : profile_.call_graph.nodes) {
    if (node.metric != metric) continue;
    node.self_value = multiply_weight(node.self_value, factor);
    node.total_value = multiply_weight(node.total_value, factor);
  }
  for (CallGraph::Edge& edge : profile_.call_graph.edges) {
    if (edge.metric == metric) edge.total_value = multiply_weight(edge.total_value, factor);
  }
}

void Collector::add_tally(const RowTally& part, const MetricLink& link,
                          const SelectedRows& selected) {
  MetricTally& tally = tallies_[index_of(link.id)];
  tally.in_window += part.in_window;
  tally.on_threads += part.on_threads;
  tally.with_labels += part.with_labels;
  tally.absolute_count =
      add_weights(tally.absolute_count, multiply_weight(part.absolute_count, link.factor));
  tally.absolute_value =
      add_weights(tally.absolute_value, multiply_weight(part.absolute_value, link.factor));
  for (const auto& [thread, count] : part.count_on_other_threads)
    tally.count_on_other_threads[selected.threads.copy_of(thread)] += count * link.factor;
}

void Collector::keep(std::span<Sample> samples) {
  if (needs_.detail.time == TimeDetail::exact) {
    for (const Sample& sample : samples) profile_.samples.add(sample);
  } else if (needs_.step_ns > 0 && needs_.detail.step_ns == 0) {
    sum_without_crowded_labels(samples);
  } else {
    sum(samples);
  }
}

// All that came before a key gets crowded is summed first, wherever the batch began. So the width
// of the steps does not depend on how the input was cut.
void Collector::sum_without_crowded_labels(std::span<Sample> samples) {
  size_t summed = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    samples[i].labels = crowded_.without_them(samples[i].labels);
    if (!crowded_.count(samples[i].labels)) continue;
    sum(samples.subspan(summed, i + 1 - summed));
    summed = i + 1;
    coarsen_steps();
    PodVector<Sample> rows = sums_.take();
    for (Sample& row : rows) row.labels = crowded_.without_them(row.labels);
    sum(rows);
  }
  sum(samples.subspan(summed));
}

void Collector::sum(std::span<Sample> samples) {
  if (const int64_t step_ns = step_ns_; step_ns > needs_.step_ns) {
    for (Sample& sample : samples)
      sample.time_ns = step_start(sample.time_ns, needs_.origin_ns, step_ns);
  }
  sums_.add_all(samples);
}

void Collector::add_call_graph(const CallGraph& graph, const std::vector<MetricLink>& links,
                               TableMap& map) {
  for (const CallGraph::Node& node : graph.nodes) {
    const MetricLink& to = links[index_of(node.metric)];
    profile_.call_graph.nodes.push_back({to.id, map.function(node.function), node.calls,
                                         multiply_weight(node.self_value, to.factor),
                                         multiply_weight(node.total_value, to.factor)});
  }
  for (const CallGraph::Edge& edge : graph.edges) {
    const MetricLink& to = links[index_of(edge.metric)];
    profile_.call_graph.edges.push_back({to.id, map.function(edge.caller),
                                         map.function(edge.callee), edge.calls,
                                         multiply_weight(edge.total_value, to.factor)});
  }
}

void Collector::coarsen_steps() {
  if (needs_.detail.step_ns > 0) return;
  while (sums_.rows().size() > step_row_budget && step_ns_ < needs_.step_ns * most_step_growth) {
    step_ns_ = step_ns_ * 2;
    PodVector<Sample> rows = sums_.take();
    sum(rows);
  }
}

}  // namespace profconv
