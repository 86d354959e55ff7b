#include "libconvert/pipeline/depth_limits.h"

#include <algorithm>
#include <utility>

#include "libconvert/support/limits.h"

namespace profconv {
namespace {

struct Depths {
  template <class Id, class Item>
  explicit Depths(const PrefixTree<Id, Item>& tree) {
    by_id.resize(tree.size());
    by_id[0] = 0;
    for (size_t i = 1; i < tree.size(); ++i) {
      by_id[i] = by_id[index_of(tree.parent_of(id_at<Id>(i)))] + 1;
      greatest = std::max<uint64_t>(greatest, by_id[i]);
    }
  }

  PodVector<uint32_t> by_id;
  uint64_t greatest = 0;
};

}  // namespace

void check_depths(const Profile& profile, size_t deepest_stack, bool whole_stacks) {
  if (Depths(profile.tables.label_sets).greatest > max_sample_labels) {
    throw_past_limit(max_sample_labels, "labels on one sample");
  }
  if (deepest_stack > max_stack_frames) throw_past_limit(max_stack_frames, "frames in one stack");

  // Samples may be on disk, so they are read only if they could be past the limit.
  const size_t most_stacks = std::min(profile.samples.size(), profile.tables.stacks.size());
  if (!whole_stacks || deepest_stack * most_stacks <= max_spelled_frames) return;
  Depths depths(profile.tables.stacks);
  uint64_t frames = 0;
  profile.samples.for_each([&](const Sample& sample) {
    frames += std::exchange(depths.by_id[index_of(sample.stack)], 0);
  });
  if (frames > max_spelled_frames) {
    throw_past_limit(max_spelled_frames, "frames in all its stacks",
                     "select less, or use the page, without --reverse and --group-by");
  }
}

}  // namespace profconv
