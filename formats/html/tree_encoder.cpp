#include "formats/html/tree_encoder.h"

#include <ranges>

#include "libconvert/support/prefetch.h"

namespace profconv::html {

TreeEncoder::TreeEncoder(const Tables& tables) : tables_(tables) {
  node_numbers_.resize(tables.stacks.size(), 0);
}

std::vector<PageColumn*> TreeEncoder::columns() { return {&forks_, &lengths_, &stacks_}; }

void TreeEncoder::add(std::span<const Sample> samples) {
  constexpr size_t ahead = 16;
  for (size_t i = 0; i < samples.size(); ++i) {
    if (i + ahead < samples.size()) prefetch(&node_numbers_[index_of(samples[i + ahead].stack)]);
    const uint32_t node = node_numbers_[index_of(samples[i].stack)];
    stacks_.add(node);
    if (node == 0) add_branch(samples[i].stack);
  }
}

void TreeEncoder::add_branch(StackId stack) {
  const StackTable& stacks = tables_.stacks;
  path_.clear();
  StackId fork = stack;
  for (; fork != StackId::root && node_numbers_[index_of(fork)] == 0;
       fork = stacks.parent_of(fork)) {
    path_.push_back(fork);
  }
  // Ids are mostly in the order of first use, so the next branches fork from the parents of these.
  constexpr size_t ahead = 48;
  const size_t next = index_of(stack) + ahead;
  for (size_t at = next; at < std::min(next + path_.size(), stacks.size()); ++at) {
    const StackId parent = stacks.parent_of(id_at<StackId>(at));
    prefetch(&node_numbers_[index_of(parent)]);
    stacks.prefetch(parent);
  }
  prefetch(&node_numbers_[std::min(next + ahead, stacks.size() - 1)]);
  forks_.add(node_numbers_[index_of(fork)]);
  lengths_.add(path_.size());

  FrameId caller = stacks.last_of(fork);
  for (const StackId node : std::views::reverse(path_)) {
    node_numbers_[index_of(node)] = node_count_++;
    calls_.push_back({caller, stacks.last_of(node)});
    caller = stacks.last_of(node);
  }
}

}  // namespace profconv::html
