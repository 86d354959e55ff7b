// Gives samples and events what only their input can tell: its labels, and the time of a file
// whose samples have none.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "libconvert/pipeline/source.h"
#include "libconvert/query/sample_filter.h"

namespace profconv {

// Sets each source's `labels`, and leaves out those whose labels fail a test. Throws if that is all
// of them, unless `allow_none`.
void label_sources(std::deque<Source>& sources, const InputLabelRules& rules,
                   const std::vector<LabelTest>& tests, const Needs& needs, bool allow_none,
                   Diagnostics& diagnostics);

// What the batches of one source are told.
Needs needs_of_source(const Source& source, Needs needs);

// Takes the batch's samples, with the source's labels added to their own.
PodVector<Sample> take_labelled_samples(Batch& batch, const Source& source);

// The time that the batch's samples are given, if they have none and their file is placed.
std::optional<int64_t> placed_time_ns(const Batch& batch, const Source& source, const Needs& needs);

}  // namespace profconv
