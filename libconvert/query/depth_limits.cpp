#include "libconvert/query/depth_limits.h"

#include <utility>

#include "libconvert/support/limits.h"

namespace profconv {
namespace {

template <class Id, class Item>
PodVector<uint32_t> checked_depths(const PrefixTree<Id, Item>& tree, size_t limit,
                                   std::string_view what) {
  PodVector<uint32_t> depths;
  depths.resize(tree.size());
  depths[0] = 0;
  uint32_t depth = 0;
  for (size_t i = 1; i < tree.size(); ++i) {
    const uint32_t parent = index_of(tree.parent_of(id_at<Id>(i)));
    depths[i] = depth = (parent + 1 == i ? depth : depths[parent]) + 1;
    if (depth > limit) throw_past_limit(limit, what);
  }
  return depths;
}

}  // namespace

void check_depths(const Profile& profile, bool whole_stacks) {
  checked_depths(profile.tables.label_sets, max_sample_labels, "labels on one sample");
  PodVector<uint32_t> depths =
      checked_depths(profile.tables.stacks, max_stack_frames, "frames in one stack");
  if (!whole_stacks) return;
  uint64_t frames = 0;
  profile.samples.for_each(
      [&](const Sample& sample) { frames += std::exchange(depths[index_of(sample.stack)], 0); });
  if (frames > max_spelled_frames) {
    throw_past_limit(max_spelled_frames, "frames in all its stacks",
                     "select less, or use the page, without --reverse and --group-by");
  }
}

}  // namespace profconv
