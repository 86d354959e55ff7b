// Holds a profile to budgets, and to baselines.
#pragma once

#include <vector>

#include "libconvert/analysis/growth.h"
#include "libconvert/analysis/rules.h"

namespace profconv {

class Check {
 public:
  // Only so many findings of a rule are kept; its summary counts them all.
  static constexpr size_t max_findings = 10;

  // `profile` must outlive the check. Throws if its metric does not have a budget's unit.
  Check(const Profile& profile, Rules rules);

  // Keeps only figures, so baselines can be loaded one at a time. Throws if it is not comparable.
  void add_baseline(const Profile& baseline);

  // One for each rule: shares, totals, growth. A growth rule needs a baseline.
  [[nodiscard]] std::vector<Verdict> verdicts() const;

  [[nodiscard]] const Measure& measure() const { return run_.measure; }

 private:
  // What a profile spends of each budget, in the order of the rules.
  struct Spending {
    std::vector<Portion> shares;
    std::vector<Portion> totals;
  };

  [[nodiscard]] Spending spending_of(const Profile& profile, const RunShares& run) const;
  [[nodiscard]] Verdict check_share(size_t rule_index) const;
  [[nodiscard]] Verdict check_total(size_t rule_index) const;
  [[nodiscard]] std::vector<Finding> largest_of(const Patterns& pattern, bool self) const;

  const Profile& profile_;
  Rules rules_;
  RunShares run_;
  Spending spent_;
  std::vector<RunShares> baselines_;
  std::vector<Spending> spent_before_;
};

Outcome worst_outcome(const std::vector<Verdict>& verdicts);

}  // namespace profconv
