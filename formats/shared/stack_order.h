// For writers that write each stack in full. In tree order, a stack shares most of its frames with
// the one before, so only the rest has to be looked up and encoded.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "libconvert/model/sample.h"
#include "libconvert/model/tables.h"

namespace profconv {

// The positions of `samples`, ordered so that those below any one stack are side by side.
std::vector<uint32_t> in_tree_order(std::span<const Sample> samples, const StackTable& stacks);

// The frames of the current stack, from the root. Moving to a nearby stack is cheap.
class StackPath {
 public:
  explicit StackPath(const StackTable& stacks) : stacks_(stacks) {}

  // Gives the number of frames, from the root, that `stack` shares with the previous one.
  size_t move_to(StackId stack);

  // A hint that it will soon move there. The stack's nearest callers are mostly stored before it.
  void prefetch(StackId stack) const {
    for (const uint32_t before : {0U, 8U, 16U})
      stacks_.prefetch(id_at<StackId>(index_of(stack) - std::min(index_of(stack), before)));
  }

  [[nodiscard]] size_t depth() const { return path_.size(); }
  [[nodiscard]] FrameId frame_at(size_t level) const { return stacks_.last_of(path_[level]); }

 private:
  const StackTable& stacks_;
  std::vector<StackId> path_;
  std::vector<StackId> fresh_;
};

}  // namespace profconv
