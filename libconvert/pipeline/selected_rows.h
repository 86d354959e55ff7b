// The part of a batch's merge that needs nothing of the profile, and so runs on the batch's own
// thread: filtering by thread and label, and listing what the remaining rows refer to.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "libconvert/pipeline/batch.h"
#include "libconvert/pipeline/source.h"
#include "libconvert/pipeline/stack_merger.h"
#include "libconvert/query/sample_filter.h"

namespace profconv {

struct RowFilter {
  const ThreadFilter& threads;
  const std::vector<LabelTest>& labels;
};

// How many of one metric's rows passed each filter, so that an error can name the filter that left
// nothing.
struct RowTally {
  size_t in_window = 0;
  size_t on_threads = 0;
  size_t with_labels = 0;
  int64_t absolute_count = 0;  // Of the rows in the window, so that filters pick no other metric.
  int64_t absolute_value = 0;
  std::map<ThreadId, int64_t> count_on_other_threads{};
};

// Its ids are the batch's, except for the stacks, which are stand-ins of `stacks`.
struct SelectedRows {
  // Takes the batch's samples, and gives them the labels of their source.
  SelectedRows(Batch& batch, const Source& source, const RowFilter& filter);

  PodVector<Sample> rows;
  // These two are of the dropped rows as well, as an error may list them.
  FirstUses<ThreadId> threads;
  FirstUses<LabelSetId> label_sets;
  std::vector<RowTally> tallies;  // By metric.
  StackMerger stacks;

 private:
  std::span<Sample> keep_passing(const Tables& tables, const RowFilter& filter);
};

}  // namespace profconv
