// Turns the shape of a profile's stacks into columns. viewer/core/decode.js is its inverse.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "formats/html/call_encoder.h"
#include "formats/html/page_column.h"
#include "libconvert/model/profile.h"

namespace profconv::html {

// Nodes are numbered as samples first use them. The root is node 0.
class TreeEncoder {
 public:
  explicit TreeEncoder(const Tables& tables);

  void add(std::span<const Sample> samples);
  // Gives those of the nodes that were added since the last time, and reuses the room of `calls`.
  void take_calls(PodVector<Call>& calls) {
    std::swap(calls, calls_);
    calls_.resize(0);
  }

  [[nodiscard]] std::vector<PageColumn*> columns();
  [[nodiscard]] uint32_t node_count() const { return node_count_; }

 private:
  void add_branch(StackId stack);

  const Tables& tables_;
  uint32_t node_count_ = 1;
  PodVector<uint32_t> node_numbers_;
  std::vector<StackId> path_;
  PodVector<Call> calls_;

  // For each sample: a node's number, or 0 for the tip of the next branch.
  PageColumn stacks_{"stack"};
  // A branch is a chain of new nodes that grows from an old one.
  PageColumn forks_{"fork"};
  PageColumn lengths_{"length"};
};

}  // namespace profconv::html
