#include "libconvert/pipeline/selected_rows.h"

#include <algorithm>

#include "libconvert/pipeline/name_limits.h"
#include "libconvert/pipeline/source_marks.h"

namespace profconv {

SelectedRows::SelectedRows(Batch& batch, const Source& source, const RowFilter& filter)
    : rows(take_labelled_samples(batch, source)),
      threads(batch.tables.threads.size()),
      label_sets(batch.tables.label_sets.size()),
      tallies(batch.tables.metrics.size()),
      stacks(batch.tables, keep_passing(batch.tables, filter)) {
  batch.release_stacks();
}

std::span<Sample> SelectedRows::keep_passing(const Tables& tables, const RowFilter& filter) {
  const bool filters_threads = filter.threads.is_set();
  if (filters_threads) check_shared_names(tables);  // The filter reads each thread's name.
  IdCache<ThreadId, bool> thread_passes;
  IdCache<LabelSetId, bool> labels_pass;
  size_t kept = 0;
  for (const Sample& row : rows) {
    threads.use(row.thread);
    label_sets.use(row.labels);
    RowTally& tally = tallies[index_of(row.metric)];
    ++tally.in_window;
    tally.absolute_count = add_weights(tally.absolute_count, absolute_weight(row.count));
    tally.absolute_value = add_weights(tally.absolute_value, absolute_weight(row.value));

    const auto on_thread = [&] { return filter.threads.keeps(tables, row.thread); };
    if (filters_threads && !thread_passes.get(row.thread, on_thread)) {
      tally.count_on_other_threads[row.thread] += std::abs(row.count);
      continue;
    }
    ++tally.on_threads;

    const auto has_labels = [&] {
      return std::ranges::all_of(
          filter.labels, [&](const LabelTest& test) { return test.holds(tables, row.labels); });
    };
    if (!filter.labels.empty() && !labels_pass.get(row.labels, has_labels)) continue;
    ++tally.with_labels;
    rows[kept++] = row;
  }
  rows.resize(kept);
  return rows;
}

}  // namespace profconv
