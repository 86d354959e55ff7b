#include "libconvert/analysis/call_figures.h"

#include <algorithm>
#include <tuple>

#include "libconvert/analysis/stack_walk.h"
#include "libconvert/support/arithmetic.h"

namespace profconv {
namespace {

using Node = CallGraph::Node;
using Edge = CallGraph::Edge;

enum class PairId : uint32_t {};

struct Pair {
  FunctionId caller{};
  FunctionId callee{};
  bool operator==(const Pair&) const = default;
};

bool has_exact_graph(const Profile& profile, Column column) {
  return !profile.call_graph.empty() && column.weight == Weight::value;
}

// Calls `add(stack, calls)` for the calls that each sample stands for.
template <class Add>
void for_each_call(const Profile& profile, MetricId metric, Add add) {
  if (!counts_calls(profile, metric)) return;
  const int64_t scale = power_of_ten(profile.tables.metric(metric).decimals);
  profile.samples.for_each([&](const Sample& sample) {
    if (sample.metric == metric) add(sample.stack, sample.count / scale);
  });
}

void add_graph_nodes(const Profile& profile, Column column, std::vector<Node>& nodes) {
  for (const Node& node : profile.call_graph.nodes) {
    if (node.metric != column.metric) continue;
    Node& sum = nodes[index_of(node.function)];
    sum.calls = add_weights(sum.calls, node.calls);
    sum.self_value = add_weights(sum.self_value, node.self_value);
    sum.total_value = add_weights(sum.total_value, node.total_value);
  }
}

void add_stack_nodes(const Profile& profile, Column column, std::vector<Node>& nodes) {
  const Tables& tables = profile.tables;
  const auto key_of = [&](StackId stack) { return index_of(function_at(tables, stack)); };
  const std::vector<int64_t> totals =
      totals_by_key(tables.stacks, weights_by_stack(profile, column), nodes.size(), key_of);
  for (size_t index = 0; index < nodes.size(); ++index) nodes[index].total_value = totals[index];
  profile.samples.for_each([&](const Sample& sample) {
    if (sample.metric != column.metric) return;
    nodes[key_of(sample.stack)].self_value += sample.weight(column.weight);
  });
  for_each_call(profile, column.metric,
                [&](StackId stack, int64_t calls) { nodes[key_of(stack)].calls += calls; });
}

std::vector<Edge> graph_edges(const Profile& profile, Column column) {
  InternTable<PairId, Pair> pairs;
  std::vector<Edge> edges;
  for (const Edge& edge : profile.call_graph.edges) {
    if (edge.metric != column.metric) continue;
    const size_t index = index_of(pairs.intern({edge.caller, edge.callee}));
    edges.resize(pairs.size());
    Edge& sum = edges[index];
    sum = {edge.metric, edge.caller, edge.callee, add_weights(sum.calls, edge.calls),
           add_weights(sum.total_value, edge.total_value)};
  }
  return edges;
}

std::vector<Edge> stack_edges(const Profile& profile, Column column, Recursion recursion) {
  const Tables& tables = profile.tables;
  InternTable<PairId, Pair> pairs;
  std::vector<uint32_t> pair_at(tables.stacks.size());
  for (size_t index = 1; index < pair_at.size(); ++index) {
    const auto stack = id_at<StackId>(index);
    pair_at[index] = index_of(pairs.intern(
        {function_at(tables, tables.stacks.parent_of(stack)), function_at(tables, stack)}));
  }

  const auto pair_of = [&](StackId stack) { return pair_at[index_of(stack)]; };
  const auto callee_of = [&](StackId stack) { return index_of(function_at(tables, stack)); };
  const std::vector<int64_t> weights = weights_by_stack(profile, column);
  const std::vector<int64_t> totals =
      recursion == Recursion::once_per_edge
          ? totals_by_key(tables.stacks, weights, pairs.size(), pair_of)
          : outermost_totals(tables.stacks, weights, tables.functions.size(), callee_of,
                             pairs.size(), pair_of);

  std::vector<Edge> edges(pairs.size());
  for (size_t index = 0; index < edges.size(); ++index) {
    const Pair pair = pairs[id_at<PairId>(index)];
    edges[index] = {column.metric, pair.caller, pair.callee, 0, totals[index]};
  }
  for_each_call(profile, column.metric,
                [&](StackId stack, int64_t calls) { edges[pair_of(stack)].calls += calls; });
  return edges;
}

}  // namespace

bool counts_calls(const Profile& profile, MetricId metric) {
  if (!profile.call_graph.empty()) {
    return std::ranges::any_of(profile.call_graph.nodes,
                               [](const Node& node) { return node.calls != 0; });
  }
  const Metric& described = profile.tables.metric(metric);
  return described.has_count &&
         (described.shape == MetricShape::slice || described.name == "trace");
}

bool totals_are_estimated(const Profile& profile, Column column) {
  return profile.tables.metric(column.metric).estimated_stacks && !has_exact_graph(profile, column);
}

std::vector<Node> function_figures(const Profile& profile, Column column) {
  std::vector<Node> nodes(profile.tables.functions.size());
  for (size_t index = 0; index < nodes.size(); ++index) {
    nodes[index] = {.metric = column.metric, .function = id_at<FunctionId>(index)};
  }
  if (has_exact_graph(profile, column)) {
    add_graph_nodes(profile, column, nodes);
  } else {
    add_stack_nodes(profile, column, nodes);
  }
  std::erase_if(nodes, [](const Node& node) {
    return node.calls == 0 && node.self_value == 0 && node.total_value == 0;
  });
  return nodes;
}

std::vector<Edge> edge_figures(const Profile& profile, Column column, Recursion recursion) {
  std::vector<Edge> edges = has_exact_graph(profile, column)
                                ? graph_edges(profile, column)
                                : stack_edges(profile, column, recursion);
  std::erase_if(edges, [](const Edge& edge) {
    return edge.caller == FunctionId::none || (edge.calls == 0 && edge.total_value == 0);
  });
  std::ranges::sort(edges, [](const Edge& a, const Edge& b) {
    return std::tie(a.caller, a.callee) < std::tie(b.caller, b.callee);
  });
  return edges;
}

}  // namespace profconv
