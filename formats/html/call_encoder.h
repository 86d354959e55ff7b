// Turns the frames of the tree's nodes into columns. viewer/core/decode.js is its inverse.
#pragma once

#include <span>
#include <vector>

#include "formats/html/numbering.h"
#include "formats/html/page_column.h"
#include "formats/html/wire/recent_callees.h"
#include "libconvert/model/tables.h"

namespace profconv::html {

// The frames of a node and of its parent.
struct Call {
  FrameId caller;
  FrameId callee;
};

class CallEncoder {
 public:
  explicit CallEncoder(const Tables& tables);

  // One for each node, in the order of their numbers.
  void add(std::span<const Call> calls);

  [[nodiscard]] std::vector<PageColumn*> columns();

 private:
  void describe(FrameId id);

  const Tables& tables_;
  Numbering<FrameId> frame_numbers_;
  std::vector<FrameId> first_frames_;  // By function.
  RecentCallees recent_callees_;

  // For each node: its frame, as `RecentCallees` codes it.
  PageColumn callees_{"callee"};
  // For each frame: an earlier one that differs only in its line, or 0 if there is none.
  PageColumn frame_twins_{"twins"};
  PageColumn frame_lines_{"lines"};
  // For each frame that has no twin.
  PageColumn frame_names_{"names"};
  PageColumn frame_colors_{"colors"};
};

}  // namespace profconv::html
