#include "libconvert/model/tables.h"

#include "libconvert/support/limits.h"

namespace profconv {

std::optional<MetricId> Tables::find_metric(std::string_view name) const {
  for (size_t i = 0; i < metrics.size(); ++i) {
    if (metrics[i].name == name) return id_at<MetricId>(i);
  }
  return std::nullopt;
}

MetricId Tables::intern_metric(const Metric& metric) {
  if (const auto known = find_metric(metric.name)) return *known;
  if (metrics.size() == max_metrics) throw_past_limit(max_metrics, "metrics");
  metrics.push_back(metric);
  return id_at<MetricId>(metrics.size() - 1);
}

FrameId Tables::named_frame(std::string_view name, FrameKind kind) {
  return frames.intern(
      {.function = functions.intern({.name = strings.intern(name)}), .kind = kind});
}

std::string Tables::name_of(FunctionId function) const {
  const std::string_view name = strings[functions[function].name];
  std::string whole(strings[functions[function].owner]);
  if (!whole.empty() && !name.empty()) whole += '.';
  return whole.append(name);
}

std::string Tables::name_of(ThreadId thread) const {
  const Thread facts = threads[thread];
  if (facts.name != StringId::empty) return std::string(strings[facts.name]);
  if (facts.id != 0) return "thread " + std::to_string(facts.id);
  if (facts.java_id != 0) return "virtual thread " + std::to_string(facts.java_id);
  if (facts.process_name != StringId::empty) return std::string(strings[facts.process_name]);
  return "[no thread]";
}

std::string Tables::value_of(LabelId label) const {
  const Label facts = labels[label];
  if (facts.kind == LabelKind::number) return std::to_string(facts.number);
  return std::string(strings[facts.text]);
}

std::vector<std::string> Tables::values_of(LabelSetId set, std::string_view key) const {
  std::vector<std::string> values;
  for (const LabelId label : label_sets.items_of(set)) {
    if (strings[labels[label].key] == key) values.push_back(value_of(label));
  }
  return values;
}

}  // namespace profconv
