#include "libconvert/pipeline/source_marks.h"

#include <fmt/core.h>

#include "libconvert/pipeline/labelled_events.h"
#include "libconvert/query/window.h"
#include "libconvert/support/text.h"
#include "profconv/error.h"

namespace profconv {
namespace {

// The label, if there is one, for which no sample of an input can pass.
const InputLabel* failing_label(const std::vector<InputLabel>& labels,
                                const std::vector<LabelTest>& tests) {
  for (const InputLabel& label : labels) {
    for (const LabelTest& test : tests) {
      if (label.gives_way || test.key() != label.key) continue;
      Tables tables;
      if (!test.holds(tables, InputLabelSets(tables, {label}).with_labels(LabelSetId::none)))
        return &label;
    }
  }
  return nullptr;
}

std::string values_among(const std::deque<Source>& sources, const std::string& key) {
  std::set<std::string> values;
  for (const Source& source : sources) {
    for (const InputLabel& label : source.labels) {
      if (label.key == key) values.insert(label.value);
    }
  }
  return list_some({values.begin(), values.end()}, 16);
}

std::vector<InputLabel> wanted_labels(Batch& batch, const Source& source) {
  std::vector<InputLabel> wanted;
  for (const InputLabel& label : source.labels) {
    if (label.gives_way && batch.label_keys().contains(label.key)) continue;
    if (batch.label_key(label.key)) wanted.push_back(label);
  }
  return wanted;
}

}  // namespace

void label_sources(std::deque<Source>& sources, const InputLabelRules& rules,
                   const std::vector<LabelTest>& tests, const Needs& needs, bool allow_none,
                   Diagnostics& diagnostics) {
  for (Source& source : sources) {
    const std::string& path = source.origin.name;
    source.labels = rules.labels_of(path, needs.detail.label_keys);
    source.is_left_out = failing_label(source.labels, tests) != nullptr;
    if (rules.misses(path))
      diagnostics.note("unmatched-path", path + ": no --path-label matches this path");
  }
  if (sources.empty() || !std::ranges::all_of(sources, &Source::is_left_out)) return;
  if (allow_none) {
    sources.front().is_left_out = false;  // It says which metrics there are.
    return;
  }
  const std::string& key = failing_label(sources.front().labels, tests)->key;
  throw Error(ErrorKind::bad_query, "",
              fmt::format("has no samples with those labels; {} is {}", printable(key),
                          values_among(sources, key)));
}

Needs needs_of_source(const Source& source, Needs needs) {
  if (source.is_placed) needs.window = TimeRange::all();
  // The activity goes by what the recorder said, such as the `host` of a socket.
  if (needs.events.make_sink && !source.labels.empty() &&
      needs.detail.activity == ActivityDetail::none) {
    needs.events.make_sink = [&source, make = needs.events.make_sink](const EventOrigin& origin) {
      return with_labels_as_fields(source.labels, make(origin));
    };
  }
  return needs;
}

PodVector<Sample> take_labelled_samples(Batch& batch, const Source& source) {
  PodVector<Sample> samples = batch.take_samples();
  const std::vector<InputLabel> labels = wanted_labels(batch, source);
  if (labels.empty()) return samples;
  InputLabelSets sets(batch.tables, labels);
  for (Sample& sample : samples) sample.labels = sets.with_labels(sample.labels);
  return samples;
}

std::optional<int64_t> placed_time_ns(const Batch& batch, const Source& source,
                                      const Needs& needs) {
  // Where every sample is kept, there may have been no survey, so files are placed afterwards.
  const bool takes_start = needs.step_ns > 0 ? source.is_placed : source.may_be_placed;
  if (!takes_start || batch.extent.timed || !source.extent.range.is_known()) return std::nullopt;
  const int64_t start_ns = source.extent.range.start_ns;
  return needs.step_ns > 0 ? step_start(start_ns, needs.origin_ns, needs.step_ns) : start_ns;
}

}  // namespace profconv
