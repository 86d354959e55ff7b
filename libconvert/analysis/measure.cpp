#include "libconvert/analysis/measure.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "libconvert/support/arithmetic.h"
#include "libconvert/support/units.h"
#include "profconv/error.h"

namespace profconv {

Column chosen_column(const Profile& profile) { return {profile.chosen_metric(), profile.weight}; }

std::vector<Column> selected_columns(const Profile& profile) {
  std::vector<Column> columns;
  columns.reserve(profile.metrics.size());
  for (const MetricId metric : profile.metrics) {
    columns.push_back({metric, profile.weight_of(metric)});
  }
  return columns;
}

std::vector<int64_t> weights_by_stack(const Profile& profile, Column column) {
  std::vector<int64_t> weights(profile.tables.stacks.size());
  profile.samples.for_each([&](const Sample& sample) {
    if (sample.metric == column.metric)
      weights[index_of(sample.stack)] += sample.weight(column.weight);
  });
  return weights;
}

double Measure::percent(int64_t part) const {
  if (absolute_total == 0) return 0;
  return 100 * std::abs(static_cast<double>(part)) / static_cast<double>(absolute_total);
}

double Measure::unscaled(int64_t stored) const {
  return static_cast<double>(stored) / static_cast<double>(power_of_ten(decimals));
}

std::string Measure::text(int64_t stored) const { return format_quantity(stored, unit, decimals); }

std::string Measure::unscaled_text(double amount) const {
  constexpr double largest_stored = 9.2e18;
  const double stored = amount * static_cast<double>(power_of_ten(decimals));
  return text(std::llround(std::clamp(stored, -largest_stored, largest_stored)));
}

std::string Measure::description() const {
  if (weight == Weight::count) return metric + " by count";
  return unit.empty() ? metric : metric + " in " + unit;
}

Measure measure_of(const Profile& profile, Column column) {
  const Metric& metric = profile.tables.metric(column.metric);
  Measure measure{.input = profile.origins.empty() ? "" : profile.origins.front().name,
                  .metric = metric.name,
                  .weight = column.weight,
                  .unit = column.weight == Weight::value ? metric.unit : "",
                  .decimals = metric.decimals,
                  .period = metric.period};
  profile.samples.for_each([&](const Sample& sample) {
    if (sample.metric != column.metric) return;
    measure.total += sample.weight(column.weight);
    measure.absolute_total += absolute_weight(sample.weight(column.weight));
  });
  return measure;
}

void require_comparable(const Measure& before, const Measure& after) {
  const char* advice = nullptr;
  if (before.metric != after.metric) {
    advice = "choose a metric that both hold with --metric, or convert both to one format";
  } else if (before.weight != after.weight) {
    advice = "choose one weight with --weight";
  } else if (before.unit != after.unit) {
    advice = "try --weight count";
  } else {
    return;
  }
  throw Error(ErrorKind::bad_query, after.input,
              fmt::format("gives {}, which cannot be compared with {} from {}; {}",
                          after.description(), before.description(), before.input, advice));
}

}  // namespace profconv
