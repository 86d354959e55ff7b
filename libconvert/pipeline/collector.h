// Merges batches into one profile, one at a time and in the order of the input. Idle threads share
// its look-ups of stacks and rows.
#pragma once

#include <atomic>
#include <set>
#include <string>
#include <vector>

#include "libconvert/model/profile.h"
#include "libconvert/model/table_map.h"
#include "libconvert/pipeline/batch.h"
#include "libconvert/pipeline/crowded_labels.h"
#include "libconvert/pipeline/sampling_rates.h"
#include "libconvert/pipeline/selected_rows.h"
#include "libconvert/pipeline/source.h"
#include "libconvert/pipeline/step_sums.h"

namespace profconv {

// Of all batches.
struct MetricTally : RowTally {
  SamplingRates rates{};
};

class Collector {
 public:
  explicit Collector(const Needs& needs);

  void add(const Batch& batch, SelectedRows& selected, Source& source);
  // Gives the tables, samples, call graph and time step. Nothing may be added afterwards.
  Profile take_profile();

  // The current width of a time step. It only grows, and any thread may ask.
  [[nodiscard]] int64_t step_ns() const { return step_ns_; }
  // The label keys that have been dropped so far. Any thread may ask.
  [[nodiscard]] std::vector<std::string> crowded_labels() const { return crowded_.keys(); }
  [[nodiscard]] const std::vector<MetricTally>& tallies() const { return tallies_; }
  [[nodiscard]] const std::set<std::string>& label_keys() const { return label_keys_; }
  [[nodiscard]] size_t greatest_depth() const { return greatest_depth_; }  // See `StackMerger`.

 private:
  // A batch's metric in the profile: its id there, and the factor that brings its weights to the
  // profile's decimals.
  struct MetricLink {
    MetricId id;
    int64_t factor;
  };

  MetricLink link(const Metric& metric);
  void rescale(MetricId metric, int64_t factor);
  void add_tally(const RowTally& part, const MetricLink& link, const SelectedRows& selected);
  void keep(std::span<Sample> samples);
  void sum_without_crowded_labels(std::span<Sample> samples);
  void sum(std::span<Sample> samples);
  void add_call_graph(const CallGraph& graph, const std::vector<MetricLink>& links, TableMap& map);
  void coarsen_steps();

  const Needs& needs_;
  std::atomic<int64_t> step_ns_;
  Profile profile_;
  CrowdedLabels crowded_{profile_.tables, needs_.detail.label_keys};
  StepSums sums_;  // Used instead of the profile's samples, unless every sample is kept.
  std::vector<MetricTally> tallies_;
  std::set<std::string> label_keys_;
  size_t greatest_depth_ = 0;
};

}  // namespace profconv
