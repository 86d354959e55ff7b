// How much detail a writer or an analysis needs. The rest is dropped as early as possible, and
// samples that then look alike are summed. So memory grows with the result, not with the input.
#pragma once

#include <string>
#include <vector>

#include "libconvert/model/frame.h"
#include "libconvert/model/sample_store.h"

namespace profconv {

enum class TimeDetail {
  none,   // Samples are summed. Times and durations are 0.
  steps,  // Samples are summed within steps of `Profile::step_ns`. Durations are 0.
  exact,  // Every sample is kept.
};

enum class NameDetail {
  // For pictures and text. `Function::name` holds the whole text shown for a frame, with `:line` if
  // asked for. Callees of one stack that show the same text are merged, unless `tiers` is set and
  // they differ in kind.
  labels,
  // For tables and for formats with separate fields. `Function::name` holds the full name as it is
  // shown, and `owner` and `signature` are empty. Module, file and line keep their own fields.
  styled,
  // Names as the input has them, unless `--simple` is given.
  raw,
};

// Whether to gather `Profile::activity`.
enum class ActivityDetail {
  none,
  // If a metric is named, a page has no findings. What only they use is then left out.
  for_page,
  standard,
  with_event_counts,
};

struct Detail {
  bool all_metrics = false;  // Several metrics, where none was asked for.
  TimeDetail time = TimeDetail::none;
  SampleOrder order = SampleOrder::as_added;  // With `TimeDetail::exact`.
  bool threads = false;
  // The user selects or ranks by thread. Only then does collapsed text give threads, from frames
  // that name them, so that its plain conversions stay as they were released.
  bool threads_from_frames = false;
  bool all_labels = false;
  std::vector<std::string> label_keys{};
  NameDetail names = NameDetail::labels;
  bool lines = false;
  bool tiers = false;         // See `without_tier`.
  bool jvm_details = false;   // Signatures, bytecode indexes and `Thread::file_id`.
  bool whole_stacks = false;  // Stacks are written in full; see `max_spelled_frames`.
  int64_t step_ns = 0;        // With `TimeDetail::steps`: exactly this step, if it is not 0.
  ActivityDetail activity = ActivityDetail::none;
  bool addresses = false;        // See `BinaryAddress`.
  bool native_inlining = false;  // That one tier is kept, even without `tiers`.

  [[nodiscard]] FrameKind kept_kind(FrameKind kind) const {
    const bool keeps_tier = tiers || (native_inlining && kind == FrameKind::native_inlined);
    return keeps_tier ? kind : without_tier(kind);
  }
};

}  // namespace profconv
