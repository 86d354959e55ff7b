#include "libconvert/analysis/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "libconvert/analysis/stack_walk.h"
#include "libconvert/model/id_cache.h"
#include "profconv/error.h"

namespace profconv {
namespace {

// With fewer, a share that is within its budget says little.
constexpr double least_samples_for_a_share = 100;
constexpr size_t findings_for_a_budget = 3;

int64_t matching_weight(const Profile& profile, const RunShares& run, const Patterns& pattern) {
  // One function's total is exact even where the stacks are estimated.
  std::vector<int64_t> totals;
  for (const auto& [name, weights] : run.functions) {
    if (pattern.match(name)) totals.push_back(weights.total);
  }
  if (totals.size() <= 1) return totals.empty() ? 0 : totals.front();

  const Tables& tables = profile.tables;
  IdCache<FunctionId, bool> matches;
  const auto key_of = [&](StackId stack) {
    const FunctionId function = function_at(tables, stack);
    return matches.get(function, [&] { return pattern.match(tables.name_of(function)); }) ? 1U : 0U;
  };
  return totals_by_key(tables.stacks, weights_by_stack(profile, chosen_column(profile)), 2,
                       key_of)[1];
}

Measure measure_for(const Profile& profile, const TotalRule& rule) {
  if (rule.unit.empty()) return measure_of(profile, chosen_column(profile));
  const Metric& metric = profile.tables.metric(profile.chosen_metric());
  Measure measure = measure_of(profile, {profile.chosen_metric(), Weight::value});
  if (!metric.has_value || metric.unit != rule.unit) {
    throw Error(ErrorKind::bad_query, measure.input,
                fmt::format("does not measure {} in {}, as --max-total {} needs; give a bare "
                            "number, or choose another --metric",
                            metric.name, rule.unit, rule.text));
  }
  return measure;
}

std::vector<std::string> heaviest_path(const Profile& profile, const Finding& finding) {
  const Tables& tables = profile.tables;
  std::vector<int64_t> weights = weights_by_stack(profile, chosen_column(profile));
  IdCache<FunctionId, bool> is_wanted;
  StackId heaviest = StackId::root;
  int64_t most = 0;
  for (size_t index = weights.size() - 1; index > 0; --index) {
    const auto stack = id_at<StackId>(index);
    if (!finding.self) weights[index_of(tables.stacks.parent_of(stack))] += weights[index];
    if (weights[index] == 0 || std::abs(weights[index]) < most) continue;
    const FunctionId function = function_at(tables, stack);
    if (is_wanted.get(function, [&] { return tables.name_of(function) == finding.function; })) {
      heaviest = stack;
      most = std::abs(weights[index]);
    }
  }
  std::vector<std::string> path;
  for (const FrameId frame : tables.stacks.items_of(heaviest)) {
    path.push_back(tables.name_of(tables.frames[frame].function));
  }
  return path;
}

}  // namespace

Check::Check(const Profile& profile, Rules rules)
    : profile_(profile),
      rules_(std::move(rules)),
      run_(profile),
      spent_(spending_of(profile, run_)) {}

void Check::add_baseline(const Profile& baseline) {
  RunShares shares(baseline);
  require_comparable(shares.measure, run_.measure);
  spent_before_.push_back(spending_of(baseline, shares));
  baselines_.push_back(std::move(shares));
}

Check::Spending Check::spending_of(const Profile& profile, const RunShares& run) const {
  Spending spending;
  for (const ShareRule& rule : rules_.shares) {
    spending.shares.push_back(run.portion(matching_weight(profile, run, rule.pattern)));
  }
  for (const TotalRule& rule : rules_.totals) {
    const Measure measure = measure_for(profile, rule);
    spending.totals.push_back({measure.unscaled(measure.total), 100});
  }
  return spending;
}

std::vector<Finding> Check::largest_of(const Patterns& pattern, bool self) const {
  std::vector<Finding> findings;
  for (const auto& [name, weights] : run_.functions) {
    if ((self ? weights.self : weights.total) == 0) continue;
    if (!pattern.empty() && !pattern.match(name)) continue;
    findings.push_back({.function = name, .self = self, .after = run_.portion_of(name, self)});
  }
  std::ranges::sort(findings, {}, [](const Finding& finding) {
    return std::pair<double, std::string_view>(-finding.after.percent, finding.function);
  });
  findings.resize(std::min(findings.size(), findings_for_a_budget));
  for (Finding& finding : findings) {
    std::vector<Portion> before;
    before.reserve(baselines_.size());
    for (const RunShares& run : baselines_)
      before.push_back(run.portion_of(finding.function, self));
    if (!before.empty()) finding.before = mean_portion(before);
  }
  return findings;
}

Verdict Check::check_share(size_t rule_index) const {
  const ShareRule& rule = rules_.shares[rule_index];
  const Portion spent = spent_.shares[rule_index];
  Verdict verdict{.rule = "--max-share " + rule.text,
                  .summary = fmt::format("matching stacks take {:.2f}% ({})", spent.percent,
                                         measure().unscaled_text(spent.weight))};
  if (spent.percent == 0) verdict.summary = "no frame matches";
  if (!baselines_.empty()) {
    std::vector<Portion> before;
    before.reserve(spent_before_.size());
    for (const Spending& spending : spent_before_) before.push_back(spending.shares[rule_index]);
    verdict.summary += fmt::format("; before, {:.2f}%", mean_portion(before).percent);
  }

  const double samples = measure().absolute_total == 0 ? 0 : run_.samples.value_or(HUGE_VAL);
  if (exceeds(spent.percent, rule.max_percent)) {
    verdict.outcome = Outcome::broken;
    verdict.findings = largest_of(rule.pattern, false);
  } else if (samples < least_samples_for_a_share) {
    verdict.outcome = Outcome::inconclusive;
    verdict.summary = fmt::format("too few samples to tell ({:.0f}): {}", samples, verdict.summary);
  }
  return verdict;
}

Verdict Check::check_total(size_t rule_index) const {
  const TotalRule& rule = rules_.totals[rule_index];
  const Measure measure = measure_for(profile_, rule);
  Verdict verdict{.rule = "--max-total " + rule.text,
                  .summary = "the total is " + measure.text(measure.total)};
  if (!baselines_.empty()) {
    std::vector<Portion> before;
    before.reserve(spent_before_.size());
    for (const Spending& spending : spent_before_) before.push_back(spending.totals[rule_index]);
    verdict.summary += "; before, " + measure.unscaled_text(mean_portion(before).weight);
  }
  if (spent_.totals[rule_index].weight > rule.max) {
    verdict.outcome = Outcome::broken;
    verdict.findings = largest_of({}, true);
  }
  return verdict;
}

std::vector<Verdict> Check::verdicts() const {
  std::vector<Verdict> verdicts;
  verdicts.reserve(rules_.shares.size() + rules_.totals.size() + 1);
  for (size_t at = 0; at < rules_.shares.size(); ++at) verdicts.push_back(check_share(at));
  for (size_t at = 0; at < rules_.totals.size(); ++at) verdicts.push_back(check_total(at));
  if (rules_.max_growth_points) {
    verdicts.push_back(check_growth(baselines_, run_, *rules_.max_growth_points));
  }
  for (Verdict& verdict : verdicts) {
    verdict.findings.resize(std::min(verdict.findings.size(), max_findings));
    for (Finding& finding : verdict.findings)
      finding.heaviest_path = heaviest_path(profile_, finding);
  }
  return verdicts;
}

Outcome worst_outcome(const std::vector<Verdict>& verdicts) {
  Outcome worst = Outcome::passed;
  for (const Verdict& verdict : verdicts) worst = std::max(worst, verdict.outcome);
  return worst;
}

}  // namespace profconv
