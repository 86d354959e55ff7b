// Turns the stacks of a profile's samples into columns. viewer/core/decode.js is its inverse.
#pragma once

#include <span>
#include <vector>

#include "formats/html/numbering.h"
#include "formats/html/page_column.h"
#include "formats/html/wire/recent_callees.h"
#include "libconvert/model/profile.h"

namespace profconv::html {

// Nodes are numbered as samples first use them. The root is node 0.
class TreeEncoder {
 public:
  explicit TreeEncoder(const Tables& tables);

  void add(std::span<const Sample> samples);

  [[nodiscard]] std::vector<PageColumn*> columns();
  [[nodiscard]] uint32_t node_count() const { return node_count_; }

 private:
  struct Call {
    FrameId caller;
    FrameId callee;
  };

  void add_branch(StackId stack);
  void encode_calls();
  void describe(FrameId id);

  const Tables& tables_;
  uint32_t node_count_ = 1;
  PodVector<uint32_t> node_numbers_;
  Numbering<FrameId> frame_numbers_;
  std::vector<FrameId> first_frames_;  // By function.
  RecentCallees recent_callees_;
  std::vector<StackId> path_;
  PodVector<Call> calls_;  // One for each new node.

  // For each sample: a node's number, or 0 for the tip of the next branch.
  PageColumn stacks_{"stack"};
  // A branch is a chain of new nodes that grows from an old one.
  PageColumn forks_{"fork"};
  PageColumn lengths_{"length"};
  // For each node: its frame, as `RecentCallees` codes it.
  PageColumn callees_{"callee"};

  // For each frame: an earlier one that differs only in its line, or 0 if there is none.
  PageColumn frame_twins_{"twins"};
  PageColumn frame_lines_{"lines"};
  // For each frame that has no twin.
  PageColumn frame_names_{"names"};
  PageColumn frame_colors_{"colors"};
};

}  // namespace profconv::html
