// Adds stored stacks to a batch's tree, a group at a time, so that their cache misses overlap.
//
// A new stack mostly repeats the callers of an earlier one. So the tree's nodes at every eighth
// level are remembered by a hash of the frames above them, and only the frames below the deepest
// such node are decoded and looked up. A hash of 64 bits is taken as proof: in a chunk of a million
// stacks, the chance that two are confused is below one in a hundred million.
#pragma once

#include <span>
#include <vector>

#include "formats/jfr/read/samples/frame_reader.h"
#include "formats/jfr/read/samples/recent_ids.h"
#include "libconvert/model/path_group.h"

namespace profconv::jfr {

class StackBuilder {
 public:
  StackBuilder(FrameReader& frames, StackTable& stacks, size_t expected_stacks)
      : frames_(frames), stacks_(stacks), shortcuts_(expected_stacks) {}

  // Starts a new group.
  void clear();
  // Adds a stack below `root`. `cursor` is at its `depth` frames. Throws `Damage`.
  void add(StackId root, Cursor cursor, size_t depth);
  // The ids of the group's stacks, valid until the next call. Throws `Damage`.
  std::span<const StackId> build();

 private:
  struct Stack {
    StackId start;  // The root, and later the deepest node that a shortcut leads to.
    size_t depth;
    size_t first_key;
    size_t first_hash;       // It has one for each whole stride.
    size_t known_depth = 0;  // That of `start`.
  };

  void take_shortcut(Stack& stack);
  void leave_shortcuts(const Stack& stack, StackId leaf);

  FrameReader& frames_;
  StackTable& stacks_;
  RecentIds<StackId> shortcuts_;

  std::vector<Stack> group_;
  PodVector<FrameKey> keys_;
  PodVector<uint64_t> hashes_;
  PathGroup<StackId, FrameId> paths_;
  std::vector<StackId> built_;
};

}  // namespace profconv::jfr
