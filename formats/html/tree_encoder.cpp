#include "formats/html/tree_encoder.h"

#include <ranges>

#include "formats/shared/drawing/palette.h"
#include "libconvert/support/prefetch.h"

namespace profconv::html {

TreeEncoder::TreeEncoder(const Tables& tables)
    : tables_(tables),
      frame_numbers_(tables.frames.size()),
      first_frames_(tables.functions.size()),
      recent_callees_(tables.frames.size()) {
  node_numbers_.resize(tables.stacks.size(), 0);
}

std::vector<PageColumn*> TreeEncoder::columns() {
  return {&frame_twins_, &frame_lines_, &frame_names_, &frame_colors_,
          &forks_,       &lengths_,     &callees_,     &stacks_};
}

void TreeEncoder::add(std::span<const Sample> samples) {
  constexpr size_t ahead = 16;
  for (size_t i = 0; i < samples.size(); ++i) {
    if (i + ahead < samples.size()) prefetch(&node_numbers_[index_of(samples[i + ahead].stack)]);
    const uint32_t node = node_numbers_[index_of(samples[i].stack)];
    stacks_.add(node);
    if (node == 0) add_branch(samples[i].stack);
  }
  encode_calls();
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

// Apart from the walk, so that the cache misses can overlap.
void TreeEncoder::encode_calls() {
  constexpr size_t ahead = 16;
  for (size_t i = 0; i < calls_.size(); ++i) {
    if (i + ahead < calls_.size()) recent_callees_.prefetch(index_of(calls_[i + ahead].caller));
    const Call call = calls_[i];
    callees_.add(recent_callees_.encode(index_of(call.caller), index_of(call.callee), [&] {
      return frame_numbers_.of(call.callee, [&] { describe(call.callee); });
    }));
  }
  calls_.resize(0);
}

void TreeEncoder::describe(FrameId id) {
  const Frame frame = tables_.frames[id];
  frame_lines_.add(static_cast<uint32_t>(std::max(frame.line, 0)));
  FrameId& first = first_frames_[index_of(frame.function)];
  const bool has_twin = first != FrameId{} && tables_.frames[first].kind == frame.kind;
  frame_twins_.add(has_twin ? frame_numbers_.of(first, [] {}) : 0);
  if (has_twin) return;
  first = id;
  const std::string name = tables_.name_of(frame.function);
  frame_names_.add_text(name);
  const FrameColor color = color_of(name, frame.kind);
  frame_colors_.add(color.family);
  frame_colors_.add(color.tint);
  frame_colors_.add(color.shade);
}

}  // namespace profconv::html
