// The exact figures of an input that holds a call graph (pstats, callgrind) and no stacks.
#pragma once

#include <cstdint>
#include <vector>

#include "libconvert/model/ids.h"

namespace profconv {

// Rows may repeat a function or a pair; they add up. Values have their metric's unit and decimals.
struct CallGraph {
  struct Node {
    MetricId metric{};
    FunctionId function{};
    int64_t calls = 0;
    int64_t self_value = 0;
    int64_t total_value = 0;
  };
  struct Edge {
    MetricId metric{};
    FunctionId caller{};
    FunctionId callee{};
    int64_t calls = 0;
    int64_t total_value = 0;
  };

  std::vector<Node> nodes;
  std::vector<Edge> edges;

  [[nodiscard]] bool empty() const { return nodes.empty(); }
};

}  // namespace profconv
