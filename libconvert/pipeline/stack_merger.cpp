#include "libconvert/pipeline/stack_merger.h"

#include <ranges>

#include "libconvert/model/path_group.h"
#include "libconvert/support/ordered_work.h"

namespace profconv {
namespace {

constexpr uint32_t most_generations = 255;  // Later ones are looked for as they are appended.
constexpr size_t branches_per_slice = 256;

}  // namespace

// Where a stack of the batch is in the list.
struct StackMerger::Listed {
  uint32_t node;  // 0 for the root, and for "not yet".
  uint32_t depth : 24;
  uint32_t next_generation : 8;
};

StackMerger::StackMerger(const Tables& from, std::span<Sample> samples) : frames_(from) {
  PodVector<Listed> listed;
  listed.resize(from.stacks.size(), {});
  node_frames_.reserve(from.stacks.size());
  node_frames_.push_back(FrameId::none);
  size_t prefetched = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    constexpr size_t samples_ahead = 8;
    if (i + samples_ahead < samples.size())
      prefetch(&listed[index_of(samples[i + samples_ahead].stack)]);
    const size_t stack = index_of(samples[i].stack);
    if (listed[stack].node == 0) {
      // Ids are mostly in the order of first use, so the next branches grow from these parents.
      constexpr size_t nodes_ahead = 48;
      for (; prefetched < std::min(stack + nodes_ahead, listed.size()); ++prefetched)
        prefetch(&listed[index_of(from.stacks.parent_of(id_at<StackId>(prefetched)))]);
      add_branch(from.stacks, samples[i].stack, listed);
    }
    samples[i].stack = id_at<StackId>(listed[stack].node);
  }
  frames_.list_names();
}

void StackMerger::add_branch(const StackTable& stacks, StackId tip, std::span<Listed> listed) {
  path_.clear();
  for (; tip != StackId::root && listed[index_of(tip)].node == 0; tip = stacks.parent_of(tip))
    path_.push_back(tip);
  Listed last = listed[index_of(tip)];
  if (last.next_generation < most_generations) {
    if (last.next_generation == generations_.size()) generations_.emplace_back();
    generations_[last.next_generation++].push_back(static_cast<uint32_t>(branches_.size()));
  }
  const auto first = static_cast<uint32_t>(node_frames_.size());
  branches_.push_back({last.node, first, static_cast<uint32_t>(first + path_.size())});
  for (const StackId stack : std::views::reverse(path_)) {
    last.node = static_cast<uint32_t>(node_frames_.size());
    last.depth += last.depth <= max_stack_frames ? 1 : 0;
    listed[index_of(stack)] = last;
    frames_.use(stacks.last_of(stack));
    node_frames_.push_back(stacks.last_of(stack));
  }
  greatest_depth_ = std::max<size_t>(greatest_depth_, last.depth);
}

void StackMerger::merge_into(Tables& to) {
  frames_.merge_into(to);
  merged_.resize(node_frames_.size());
  share_in_slices(node_frames_.size(), size_t{1} << 16U, [&](size_t begin, size_t end) {
    for (size_t node = begin; node < end; ++node) {
      node_frames_[node] = frames_.merged(node_frames_[node]);
      merged_[node] = StackId::root;
    }
  });
  for (const std::span<const uint32_t> generation : generations_) {
    share_in_slices(generation.size(), branches_per_slice, [&](size_t begin, size_t end) {
      find_known_parts(to.stacks, generation.subspan(begin, end - begin));
    });
  }
  append_new_parts(to.stacks);
}

void StackMerger::find_known_parts(const StackTable& to, std::span<const uint32_t> branch_numbers) {
  // What grows from a new node is new too. The rest is picked without an `if`, so that the cache
  // misses overlap.
  std::vector<Branch*> rooted(branch_numbers.size());
  size_t kept = 0;
  for (const uint32_t number : branch_numbers) {
    Branch& branch = branches_[number];
    rooted[kept] = &branch;
    kept += branch.parent == 0 || merged_[branch.parent] != StackId::root ? 1 : 0;
  }
  rooted.resize(kept);
  PathGroup<StackId, FrameId> paths;
  for (const Branch* branch : rooted) prefetch(&node_frames_[branch->first]);
  for (const Branch* branch : rooted) {
    std::copy(&node_frames_[branch->first], node_frames_.data() + branch->end,
              paths.add(merged_[branch->parent], branch->end - branch->first));
  }
  paths.find(to, [&](size_t number, StackId stack, size_t found) {
    if (found == 0) return;
    Branch& branch = *rooted[number];
    branch.first += static_cast<uint32_t>(found);
    branch.parent = branch.first - 1;
    for (uint32_t node = branch.parent; found > 0; --found, stack = to.parent_of(stack))
      merged_[node--] = stack;
  });
}

void StackMerger::append_new_parts(StackTable& to) {
  constexpr size_t ahead = 8;
  for (size_t i = 0; i < branches_.size(); ++i) {
    if (i + 2 * ahead < branches_.size()) {
      prefetch(&merged_[branches_[i + 2 * ahead].parent]);
      if (const Branch& coming = branches_[i + ahead]; coming.first < coming.end) {
        to.prefetch(merged_[coming.parent]);
        to.prefetch_fork(merged_[coming.parent], node_frames_[coming.first]);
      }
    }
    const Branch branch = branches_[i];
    StackId stack = merged_[branch.parent];
    uint32_t node = branch.first;
    for (; node < branch.end && index_of(stack) + 1 < to.size(); ++node)
      merged_[node] = stack = to.intern(stack, node_frames_[node]);
    to.extend_newest({node_frames_.data() + node, branch.end - node});
    for (; node < branch.end; ++node) merged_[node] = stack = id_at<StackId>(index_of(stack) + 1);
  }
}

}  // namespace profconv
