#include "formats/common/call_graphs.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "libconvert/analysis/estimate_stacks.h"
#include "libconvert/support/text.h"

namespace profconv {

Metric call_graph_metric(std::string name, std::string_view unit) {
  return {.name = std::move(name),
          .unit = std::string(unit),
          .has_count = false,
          .has_value = true,
          .default_weight = Weight::value,
          .rank = other_metric_rank,
          .estimated_stacks = true};
}

void add_call_graph(const CallGraph& graph, Batch& batch) {
  if (graph.empty()) return;
  const MetricId metric = graph.nodes.front().metric;
  estimate_stacks(graph, batch.tables, [&](StackId stack, int64_t cost) {
    batch.add({.value = cost, .metric = metric, .stack = stack});
  });
  CallGraph& all = batch.call_graph;
  all.nodes.insert(all.nodes.end(), graph.nodes.begin(), graph.nodes.end());
  all.edges.insert(all.edges.end(), graph.edges.begin(), graph.edges.end());
}

std::vector<std::string> distinct_names(const std::vector<std::vector<std::string>>& choices) {
  std::vector<size_t> chosen(choices.size());
  size_t rounds = 0;
  for (const auto& list : choices) rounds = std::max(rounds, list.size() - 1);
  for (; rounds > 0; --rounds) {
    std::unordered_map<std::string_view, size_t> users;
    for (size_t at = 0; at < choices.size(); ++at) ++users[choices[at][chosen[at]]];
    for (size_t at = 0; at < choices.size(); ++at) {
      if (users[choices[at][chosen[at]]] > 1 && chosen[at] + 1 < choices[at].size()) ++chosen[at];
    }
  }

  std::vector<std::string> names;
  names.reserve(choices.size());
  std::unordered_set<std::string> taken;
  std::unordered_map<std::string, size_t> repeats;
  for (size_t at = 0; at < choices.size(); ++at) {
    const std::string wanted = repair_utf8(choices[at][chosen[at]]);
    std::string name = wanted;
    while (!taken.insert(name).second) name = wanted + " #" + std::to_string(++repeats[wanted] + 1);
    names.push_back(std::move(name));
  }
  return names;
}

std::string_view base_name(std::string_view path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

}  // namespace profconv
