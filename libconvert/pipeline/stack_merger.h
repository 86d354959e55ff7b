// Copies the stacks of a batch's samples into the profile's tree. The new ones get their ids in the
// order of the samples, so ids do not depend on how the input was cut.
//
// Only the last of its three steps needs that order, and it is the cheapest:
//
//  1. On the batch's thread, list the stacks in use as branches: chains of nodes that each grow
//  from
//     an earlier branch.
//  2. On any idle threads, find how much of each branch the profile has already.
//  3. Append the rest.
#pragma once

#include <span>
#include <vector>

#include "libconvert/model/sample.h"
#include "libconvert/pipeline/frame_merger.h"

namespace profconv {

class StackMerger {
 public:
  // Step 1. Replaces each sample's stack with a stand-in, and has no more need of `from.stacks`.
  StackMerger(const Tables& from, std::span<Sample> samples);

  // Steps 2 and 3.
  void merge_into(Tables& to);
  [[nodiscard]] StackId merged(StackId stand_in) const { return merged_[index_of(stand_in)]; }

  // The most frames in one stack. It stops counting past `max_stack_frames`.
  [[nodiscard]] size_t greatest_depth() const { return greatest_depth_; }

 private:
  // Nodes are numbered in the order of their branches, and the root is node 0.
  struct Branch {
    uint32_t parent;  // The node that it grows from.
    uint32_t first;   // Its first node that is not merged yet.
    uint32_t end;
  };
  struct Listed;

  void add_branch(const StackTable& stacks, StackId tip, std::span<Listed> listed);
  void find_known_parts(const StackTable& to, std::span<const uint32_t> branch_numbers);
  void append_new_parts(StackTable& to);

  FrameMerger frames_;
  PodVector<Branch> branches_;
  // A branch's generation is one more than that of the branch that it grows from. So the branches
  // of one generation can be looked for side by side.
  std::vector<std::vector<uint32_t>> generations_;
  PodVector<FrameId> node_frames_;
  PodVector<StackId> merged_;  // By node. The root stands for "not yet".
  std::vector<StackId> path_;
  size_t greatest_depth_ = 0;
};

}  // namespace profconv
