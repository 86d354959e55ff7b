#include "formats/shared/stack_order.h"

#include <utility>

namespace profconv {

std::vector<uint32_t> in_tree_order(std::span<const Sample> samples, const StackTable& stacks) {
  const auto parent = [&](size_t at) { return index_of(stacks.parent_of(id_at<StackId>(at))); };
  // First the number of samples at and below each stack, then where the next of them goes.
  PodVector<uint32_t> places;
  places.resize(stacks.size(), 0);
  for (const Sample& sample : samples) ++places[index_of(sample.stack)];
  // Most stacks follow their parent, but the others are a cache miss each.
  constexpr size_t ahead = 128;
  for (size_t at = stacks.size() - 1; at > 0; --at) {
    if (at > ahead) prefetch(&places[parent(at - ahead)]);
    places[parent(at)] += places[at];
  }
  places[0] = 0;
  for (size_t at = 1; at < stacks.size(); ++at) {
    if (at + ahead < stacks.size()) prefetch(&places[parent(at + ahead)]);
    uint32_t& next = places[parent(at)];
    next += std::exchange(places[at], next);
  }
  std::vector<uint32_t> order(samples.size());
  for (uint32_t at = 0; at < samples.size(); ++at)
    order[places[index_of(samples[at].stack)]++] = at;
  return order;
}

// Ids rise along a path, so the deeper of two stacks on it is the one with the higher id.
size_t StackPath::move_to(StackId stack) {
  fresh_.clear();
  for (;; stack = stacks_.parent_of(stack)) {
    while (!path_.empty() && path_.back() > stack) path_.pop_back();
    if (stack == (path_.empty() ? StackId::root : path_.back())) break;
    fresh_.push_back(stack);
  }
  const size_t kept = path_.size();
  path_.insert(path_.end(), fresh_.rbegin(), fresh_.rend());
  return kept;
}

}  // namespace profconv
