// Reads the events in which profconv's own files say what the samples after them are.
#pragma once

#include <optional>

#include "formats/jfr/chunk.h"
#include "libconvert/query/batch.h"

namespace profconv::jfr {

struct Context {
  std::optional<MetricId> metric{};  // Nothing if it is not wanted.
  LabelSetId labels{};
  int64_t period = 0;
  bool has_weights = false;  // Else the events' own fields give them.
  int64_t count = 0;
  int64_t value = 0;
};

// Whether we wrote the chunk from a profile whose samples had no times.
bool is_untimed(const Chunk& chunk);

// Throws `Damage`.
Context read_context(const Value& event, Batch& batch);

}  // namespace profconv::jfr
