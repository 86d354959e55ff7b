#include "formats/jfr/read/samples/stack_builder.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace profconv::jfr {
namespace {

constexpr size_t stride = 8;  // Levels from one shortcut to the next.

}  // namespace

void StackBuilder::clear() {
  group_.clear();
  keys_.resize(0);
  hashes_.resize(0);
  paths_.clear();
  built_.clear();
}

void StackBuilder::add(StackId root, Cursor cursor, size_t depth) {
  const Stack& stack = group_.emplace_back(Stack{root, depth, keys_.size(), hashes_.size()});
  if (stack.first_key + depth > keys_.capacity()) keys_.reserve(2 * (stack.first_key + depth));
  keys_.resize(stack.first_key + depth);
  FrameKey* const keys = keys_.data() + stack.first_key;
  frames_.read_keys(cursor, {keys, depth});

  uint64_t hash = index_of(root);
  for (size_t level = 0; level + stride <= depth; level += stride) {
    hash = hash_step(hash, XXH3_64bits(keys + level, stride * sizeof(FrameKey)));
    hashes_.push_back(hash);
  }
  // The search seldom gets past the deepest three.
  const size_t likely = std::min<size_t>(depth / stride, 3);
  for (size_t i = hashes_.size() - likely; i < hashes_.size(); ++i)
    prefetch(&shortcuts_.slot_for(hashes_[i]));
}

std::span<const StackId> StackBuilder::build() {
  for (Stack& stack : group_) take_shortcut(stack);
  // The keys below the shortcuts are moved together.
  size_t unknown = 0;
  for (const Stack& stack : group_) {
    for (size_t level = stack.known_depth; level < stack.depth; ++level)
      keys_[unknown++] = keys_[stack.first_key + level];
    paths_.add(stack.start, stack.depth - stack.known_depth);
  }
  frames_.find_frames({keys_.data(), unknown}, paths_.items());
  paths_.intern(stacks_, [&](size_t number, StackId leaf) {
    built_.push_back(leaf);
    leave_shortcuts(group_[number], leaf);
  });
  return built_;
}

void StackBuilder::take_shortcut(Stack& stack) {
  for (size_t strides = stack.depth / stride; strides > 0; --strides) {
    const uint64_t hash = hashes_[stack.first_hash + strides - 1];
    const RecentIds<StackId>::Slot& slot = shortcuts_.slot_for(hash);
    if (slot.key != hash) continue;
    stack.start = slot.id;
    stack.known_depth = strides * stride;
    break;
  }
  stacks_.prefetch(stack.start);
}

void StackBuilder::leave_shortcuts(const Stack& stack, StackId leaf) {
  if (stack.depth < stack.known_depth + stride) return;
  StackId node = leaf;
  for (size_t level = stack.depth; level >= stack.known_depth + stride; --level) {
    if (level % stride == 0) {
      const uint64_t hash = hashes_[stack.first_hash + level / stride - 1];
      shortcuts_.slot_for(hash) = {hash, node};
    }
    node = stacks_.parent_of(node);
  }
}

}  // namespace profconv::jfr
