// The samples that one task of a reader produces. A batch has its own tables, so tasks share
// nothing. It drops detail that the query does not need, applies the time window, and sums equal
// samples as they are added.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "libconvert/model/call_graph.h"
#include "libconvert/model/id_cache.h"
#include "libconvert/model/remarks.h"
#include "libconvert/model/sample.h"
#include "libconvert/model/tables.h"
#include "libconvert/pipeline/fold.h"
#include "libconvert/query/needs.h"
#include "libconvert/support/diagnostics.h"

namespace profconv {

class Batch {
 public:
  // `input` counts the inputs from 0.
  explicit Batch(const Needs& needs, size_t input = 0);
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  ~Batch();

  // Declares that the input has this metric. Gives the id for its samples, or nothing if the query
  // does not want them. Declare unwanted metrics too, as error messages list them. Declaring a name
  // again replaces its description, and rescales the samples so far if `decimals` grew.
  std::optional<MetricId> metric(const Metric& metric);

  StringId string(std::string_view text) { return tables.strings.intern(text); }
  FunctionId function(const Function& function) {
    return tables.functions.intern(as_needed(function));
  }
  FrameId frame(const Frame& frame) { return tables.frames.intern(as_needed(frame)); }
  // The same without the search, for a reader that remembers what it has given. If one is given
  // twice after all, it has two ids until the batch is merged.
  FunctionId new_function(const Function& function) {
    return tables.functions.append(as_needed(function));
  }
  FrameId new_frame(const Frame& frame) { return tables.frames.append(as_needed(frame)); }
  FrameId frame(std::string_view name, FrameKind kind = FrameKind::unknown);
  // The stack in which `caller` calls `frame`.
  StackId stack(StackId caller, FrameId frame) { return tables.stacks.intern(caller, frame); }
  StackId no_stack();   // `[no stack]`, which `add` also gives to a sample with an empty stack.
  StackId truncated();  // The root for a stack whose recorder cut off its outermost callers.
  ThreadId thread(Thread thread);

  // Says that the input has this label key. Gives its id, or nothing if the query does not want it.
  std::optional<StringId> label_key(std::string_view key);
  // `set` and one more label, whose key came from `label_key`.
  LabelSetId with_label(LabelSetId set, const Label& label);
  // Shorthands that call `label_key` themselves. They give `set` itself if the key is not wanted.
  LabelSetId with_label(LabelSetId set, std::string_view key, std::string_view text);
  LabelSetId with_label(LabelSetId set, std::string_view key, int64_t number,
                        std::string_view unit = {});

  void add(const Sample& sample);

  // A stored sum of samples. A reader that knows that a sample differs from an earlier one only in
  // time and weights can call `add_to_row`, which skips the look-up in `add`.
  struct Row {
    uint32_t position = 0;
    TimeRange times{};  // A sample may be added only if its time is in this range.
  };
  // The row of the sample that was just added. That sample must be in the window, and not a slice.
  [[nodiscard]] Row last_row() const;
  void add_to_row(const Row& row, const Sample& sample) { add_to(samples_[row.position], sample); }

  // Where to show the task's events; null if nobody wants them. Set `process` first.
  EventSink* event_sink();

  [[nodiscard]] const Needs& needs() const { return needs_; }

  Tables tables;
  CallGraph call_graph;
  Diagnostics diagnostics;
  // A reader of timed samples sets `clock` and `timed`. If it leaves the range unknown, the
  // samples' own range counts.
  Extent extent;
  std::string writer;  // The program that made the input, if it says.
  Remarks remarks;     // One batch of an input gives them.

  ProcessKey process;  // Its own input, unless the reader knows better. Set before any sample.

  // For the pipeline.
  void finish_events();
  void release_stacks();  // Frees them, unless the events' sink still needs them.
  [[nodiscard]] PodVector<Sample> take_samples() { return std::move(samples_); }
  [[nodiscard]] TimeRange sample_range() const { return sample_range_; }
  [[nodiscard]] const std::set<std::string, std::less<>>& label_keys() const { return label_keys_; }

 private:
  Function as_needed(Function function);
  Frame as_needed(Frame frame);
  void add_slice(Sample slice, const Metric& metric);
  void keep(const Sample& sample, const Metric& metric);
  int64_t step_of(int64_t time_ns);

  // Lends a sample the labels of the `--during` events around it. False if there are none.
  bool lend_labels(Sample& sample);

  const Needs& needs_;
  std::unique_ptr<EventSink> event_sink_;
  struct Lending;
  std::unique_ptr<Lending> lending_;
  PodVector<Sample> samples_;
  // A hash table of recent rows only, small enough for the processor's cache. Equal samples that it
  // misses are summed later, by `Collector`.
  struct RecentRow {
    uint32_t tag = 0;
    uint32_t position = UINT32_MAX;
  };
  std::vector<RecentRow> recent_rows_;
  uint32_t last_position_ = 0;
  TimeRange step_;  // The last one used.
  TimeRange sample_range_;
  std::set<std::string, std::less<>> label_keys_;
  IdCache<StringId, StringId> plain_owners_;
  StackId no_stack_ = StackId::root;
};

}  // namespace profconv
