#include "formats/jfr/context_reader.h"

#include "formats/jfr/own_types.h"
#include "libconvert/support/limits.h"

namespace profconv::jfr {
namespace {

constexpr int most_decimals = 18;

Weight weight_if(const Value& is_value) {
  return is_value.number() != 0 ? Weight::value : Weight::count;
}

Metric read_metric(const Value& stored) {
  const int64_t decimals = stored["decimals"].number();
  if (!stored || decimals < 0 || decimals > most_decimals)
    throw Damage("a context has no sound metric");
  Metric metric{.name = stored["name"].text(),
                .unit = stored["unit"].text(),
                .shape = named(shape_names, stored["shape"].text(), MetricShape::point),
                .has_count = stored["hasCount"].number() != 0,
                .has_value = stored["hasValue"].number() != 0,
                .default_weight = weight_if(stored["weighsValue"]),
                .rank = static_cast<int>(stored["rank"].number()),
                .weight_as_default = weight_if(stored["weighsValueAsDefault"]),
                .period = stored["period"].number(),
                .decimals = static_cast<int>(decimals),
                .estimated_stacks = stored["estimatedStacks"].number() != 0};
  if (metric.weight_as_default == metric.default_weight) metric.weight_as_default.reset();
  for (const Weight weight : {Weight::count, Weight::value}) {
    const std::string name = stored[weight == Weight::count ? "countName" : "valueName"].text();
    if (!name.empty()) metric.aliases.push_back({name, weight});
  }
  return metric;
}

LabelSetId read_labels(Value last, Batch& batch) {
  std::vector<Value> labels;
  for (; last; last = last["previous"]) {
    if (labels.size() == max_sample_labels) throw Damage("a context's labels have no end");
    labels.push_back(last);
  }
  LabelSetId set = LabelSetId::none;
  for (size_t i = labels.size(); i-- > 0;) {
    const Value& label = labels[i];
    const std::string key = label["key"].text();
    set = label["isNumber"].number() != 0
              ? batch.with_label(set, key, label["number"].number(), label["unit"].text())
              : batch.with_label(set, key, label["text"].text());
  }
  return set;
}

}  // namespace

bool is_untimed(const Chunk& chunk) {
  const Type* type = chunk.metadata().find(metric_type);
  if (type == nullptr) return false;
  const Pool& metrics = chunk.pools().of(*type);
  return metrics.size() > 0 &&
         Value(chunk.pools(), *type, metrics.value_at(0))["shape"].text() == shape_names[0];
}

Context read_context(const Value& event, Batch& batch) {
  const Metric metric = read_metric(event["metric"]);
  return {.metric = batch.metric(metric),
          .labels = read_labels(event["labels"], batch),
          .period = metric.period,
          .has_weights = event["hasWeights"].number() != 0,
          .count = event["count"].number(),
          .value = event["value"].number()};
}

}  // namespace profconv::jfr
