#include "libconvert/analysis/summary.h"

#include <algorithm>
#include <map>

namespace profconv {
namespace {

using PartWeights = std::map<std::pair<std::string, int64_t>, int64_t>;

std::vector<Summary::Part> sorted_parts(const PartWeights& weights, int64_t whole) {
  std::vector<Summary::Part> parts;
  for (const auto& [key, weight] : weights) {
    parts.push_back({key.first, key.second,
                     whole == 0 ? 0 : static_cast<double>(weight) / static_cast<double>(whole)});
  }
  std::stable_sort(parts.begin(), parts.end(),
                   [](const auto& a, const auto& b) { return a.share > b.share; });
  return parts;
}

}  // namespace

Summary summarize(const Profile& profile) {
  const Tables& tables = profile.tables;
  std::map<MetricId, Sample> sums;
  std::map<ThreadId, int64_t> by_thread;
  std::map<LabelSetId, int64_t> by_labels;
  int64_t whole = 0;
  profile.samples.for_each([&](const Sample& sample) {
    sums[sample.metric].count += sample.count;
    sums[sample.metric].value += sample.value;
    const int64_t weight =
        sample.metric == profile.chosen_metric() ? std::abs(sample.weight(profile.weight)) : 0;
    by_thread[sample.thread] += weight;
    by_labels[sample.labels] += weight;
    whole += weight;
  });

  Summary summary{profile.origins, profile.extent, {}, {}, {}};
  for (const MetricId id : profile.metrics) {
    if (!sums.contains(id)) continue;
    summary.metrics.push_back(
        {tables.metric(id), profile.weight_of(id), sums[id].count, sums[id].value});
  }

  PartWeights threads;
  for (const auto& [id, weight] : by_thread) {
    if (id != ThreadId::none)
      threads[{tables.name_of(id), tables.threads[id].shown_id()}] += weight;
  }
  summary.threads = sorted_parts(threads, whole);

  std::map<std::string_view, PartWeights> labels;
  for (const auto& [set, weight] : by_labels) {
    for (const LabelId label : tables.label_sets.items_of(set)) {
      labels[tables.strings[tables.labels[label].key]][{tables.value_of(label), 0}] += weight;
    }
  }
  for (const auto& [key, values] : labels)
    summary.labels.push_back({std::string(key), sorted_parts(values, whole)});
  return summary;
}

}  // namespace profconv
