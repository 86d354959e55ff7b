// Turns a profile's samples ("cells" to the page) into columns. core/decode.js is its inverse.
//
// Frames, tree nodes, threads and label sets are numbered from 1 as cells first use them, so
// whatever a filter took out is never written.
#pragma once

#include <vector>

#include "formats/html/column.h"
#include "libconvert/model/profile.h"

namespace profconv::html {

struct Counts {
  uint32_t nodes = 1;           // The root is node 0.
  std::vector<size_t> cells{};  // For each of `Profile::metrics`.
};

class Encoder {
 public:
  explicit Encoder(const Profile& profile);

  [[nodiscard]] std::vector<const Column*> columns() const;
  [[nodiscard]] const Counts& counts() const { return counts_; }

 private:
  // Dense numbers for the ids in use. Id 0 keeps the number 0.
  template <class Id>
  class Numbering {
   public:
    explicit Numbering(size_t id_count) : numbers_(id_count) {}

    // Calls `describe` if the id is new.
    template <class Describe>
    uint32_t of(Id id, Describe describe) {
      uint32_t& number = numbers_[index_of(id)];
      if (number == 0 && id != Id{}) {
        number = ++count_;
        describe();
      }
      return number;
    }

   private:
    std::vector<uint32_t> numbers_;
    uint32_t count_ = 0;
  };

  void add_cell(const Sample& sample);
  void add_branch(StackId stack);
  void describe(FrameId frame);
  void describe(ThreadId thread);
  void describe(LabelSetId set);

  const Profile& profile_;
  const Tables& tables_;
  Counts counts_;
  std::vector<uint32_t> metric_numbers_;
  std::vector<uint32_t> node_numbers_;
  Numbering<FrameId> frame_numbers_;
  Numbering<ThreadId> thread_numbers_;
  Numbering<LabelSetId> set_numbers_;
  std::vector<FrameId> latest_callee_;
  std::vector<FrameId> path_;
  int64_t latest_step_ = 0;

  // For each cell. A stack is a node's number, or 0 for the tip of the next branch.
  Column metrics_{"metric"};
  Column steps_{"step"};  // Less that of the cell before.
  Column threads_{"thread"};
  Column label_sets_{"labels"};
  Column stacks_{"stack"};
  Column count_weights_{"count"};  // Both only where the metric has that weight.
  Column value_weights_{"value"};

  // A branch is a chain of new nodes that grows from an old one.
  Column forks_{"fork"};
  Column lengths_{"length"};
  // For each node: its frame, or 0 if that is what its caller's frame called the last time.
  Column callees_{"callee"};

  Column frame_names_{"names"};
  Column frame_colors_{"colors"};
  Column thread_table_{"threads"};
  Column set_table_{"sets"};
};

}  // namespace profconv::html
