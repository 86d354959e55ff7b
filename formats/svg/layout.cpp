#include "formats/svg/layout.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace profconv::svg {
namespace {

double magnitude(int64_t weight) { return std::abs(static_cast<double>(weight)); }

// The total weights of every stack.
std::vector<Weights> weigh_stacks(const Profile& profile, Comparison comparison, Layout& layout) {
  const StackTable& stacks = profile.tables.stacks;
  const auto before = profile.tables.find_metric("before");
  const auto after = profile.tables.find_metric("after");
  layout.compares = comparison != Comparison::none && before && after;
  const MetricId shown = layout.compares ? *after : profile.chosen_metric();

  std::vector<Weights> weights(stacks.size());
  profile.samples.for_each([&](const Sample& sample) {
    Weights& own = weights[index_of(sample.stack)];
    if (sample.metric == shown) own.value += sample.weight(profile.weight);
    if (layout.compares && sample.metric == *before) own.base += sample.weight(profile.weight);
  });
  for (const Weights& own : weights) {
    layout.total += magnitude(own.value);
    layout.base_total += magnitude(own.base);
    layout.has_negatives |= own.value < 0;
  }
  if (comparison == Comparison::by_share && layout.total > 0 && layout.base_total > 0) {
    layout.base_scale = layout.total / layout.base_total;
  }
  for (Weights& own : weights) {
    own.size = magnitude(own.value) + magnitude(own.base) * layout.base_scale;
  }
  for (size_t at = stacks.size() - 1; at > 0; --at) {
    Weights& caller = weights[index_of(stacks.parent_of(id_at<StackId>(at)))];
    caller.value += weights[at].value;
    caller.base += weights[at].base;
    caller.size += weights[at].size;
  }
  return weights;
}

}  // namespace

Layout lay_out(const Profile& profile, Comparison comparison, double least_share) {
  const Tables& tables = profile.tables;
  Layout layout;
  const std::vector<Weights> weights = weigh_stacks(profile, comparison, layout);
  const double least_size = weights[0].size * least_share;

  std::map<StackId, std::vector<std::pair<std::string, StackId>>> callees;
  for (size_t at = 1; at < weights.size(); ++at) {
    if (weights[at].size == 0 || weights[at].size < least_size) continue;
    const auto stack = id_at<StackId>(at);
    callees[tables.stacks.parent_of(stack)].emplace_back(
        tables.name_of(tables.frames[tables.stacks.last_of(stack)].function), stack);
  }

  layout.boxes.push_back({.name = "all", .weights = weights[0]});
  std::vector<StackId> stack_of_box{StackId::root};
  for (size_t at = 0; at < layout.boxes.size(); ++at) {
    const size_t depth = layout.boxes[at].depth + 1;
    double start = layout.boxes[at].start;
    auto& row = callees[stack_of_box[at]];
    std::sort(row.begin(), row.end());
    for (auto& [name, stack] : row) {
      const Weights& own = weights[index_of(stack)];
      layout.boxes.push_back({tables.stacks.last_of(stack), std::move(name), own, depth, start});
      stack_of_box.push_back(stack);
      start += own.size;
    }
  }
  return layout;
}

}  // namespace profconv::svg
