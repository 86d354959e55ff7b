#include "libconvert/pipeline/load.h"

#include <fmt/core.h>

#include <algorithm>

#include "libconvert/activity/activity_builder.h"
#include "libconvert/pipeline/collector.h"
#include "libconvert/pipeline/contention.h"
#include "libconvert/pipeline/depth_limits.h"
#include "libconvert/pipeline/during_events.h"
#include "libconvert/pipeline/during_pass.h"
#include "libconvert/pipeline/empty_selection.h"
#include "libconvert/pipeline/metric_choice.h"
#include "libconvert/pipeline/metric_diagnostics.h"
#include "libconvert/pipeline/name_limits.h"
#include "libconvert/pipeline/placed_files.h"
#include "libconvert/pipeline/source_marks.h"
#include "libconvert/pipeline/sources.h"
#include "libconvert/pipeline/stand_ins.h"
#include "libconvert/query/named_metrics.h"
#include "libconvert/query/time_steps.h"
#include "libconvert/query/window.h"
#include "libconvert/support/text.h"
#include "libconvert/support/units.h"
#include "libconvert/transform/reshape.h"
#include "profconv/error.h"

namespace profconv {
namespace {

// The options, parsed.
struct Plan {
  Plan(const Selection& selection, const Shape& shape)
      : window(selection.from, selection.to, selection.allow_empty),
        threads(selection),
        labels(selection.labels.begin(), selection.labels.end()),
        input_labels(selection),
        reshaping(selection, shape) {
    if (std::clamp(selection.tail_percent, 0.0, 100.0) != selection.tail_percent) {
      throw Error(ErrorKind::bad_option, "", "--tail must be from 0% to 100%");
    }
  }

  [[nodiscard]] std::vector<std::string> label_keys() const {
    std::vector<std::string> keys = reshaping.grouping.label_keys();
    for (const LabelTest& test : labels) keys.push_back(test.key());
    return keys;
  }

  Window window;
  ThreadFilter threads;
  std::vector<LabelTest> labels;
  InputLabelRules input_labels;
  Reshaping reshaping;
};

Needs needs_of(const Query& query, const Plan& plan) {
  Needs needs{.detail = query.detail,
              .keep_generated_ids = query.shape.raw_names || query.detail.names == NameDetail::raw,
              .jobs = query.jobs,
              .leak_tail = query.selection.tail_percent / 100,
              .spans = query.spans,
              .as_written = query.as_written,
              .events = query.events,
              .clips_waits = query.selection.clip,
              .symbols = query.symbols};
  ask_for_metrics(query.selection, needs);
  Detail& detail = needs.detail;
  if (names_metric(needs, contention_metric)) detail.label_keys.emplace_back(class_label);
  detail.threads = detail.threads || !query.selection.during.empty() ||
                   detail.activity != ActivityDetail::none || plan.threads.is_set() ||
                   plan.reshaping.grouping.uses_threads();
  detail.threads_from_frames = detail.threads_from_frames || plan.threads.is_set();
  for (std::string& key : plan.label_keys()) detail.label_keys.push_back(std::move(key));
  detail.lines = detail.lines || query.shape.lines;
  detail.tiers = detail.tiers || query.shape.annotate || query.shape.fold_inlined;
  // In a reversed stack, an inlined call does not follow the frame that it was inlined into.
  if (query.shape.reverse) detail.addresses = detail.native_inlining = false;
  detail.whole_stacks =
      detail.whole_stacks || query.shape.reverse || plan.reshaping.grouping.is_set();
  return needs;
}

void check_metrics_fit(const Query& query) {
  const std::vector<std::string> names = named_metrics(query.selection);
  if (names.size() < 2 || query.detail.all_metrics || query.events.skips_samples) return;
  throw Error(ErrorKind::bad_option, "",
              fmt::format("--metric names {}, but this output holds only one; give it once, or "
                          "convert to a format that holds several, such as html, jfr or pprof",
                          list_some(names)));
}

int64_t first_step_ns(TimeRange range, const Detail& detail) {
  constexpr int64_t timeline_pixels = 1000;
  if (detail.step_ns == 0) return round_step_ns(range, timeline_pixels);
  const int64_t least_ns = round_step_ns(range, most_time_steps);
  if (!range.is_known() || (range.end_ns - range.start_ns) / detail.step_ns <= most_time_steps)
    return detail.step_ns;
  throw Error(ErrorKind::bad_query, "",
              fmt::format("would have more than {} steps; give a --step of {} or more, or a "
                          "shorter window",
                          format_count(most_time_steps), format_duration(least_ns)));
}

// Whether the result shows when placed files start. One alone makes no timeline.
bool shows_file_times(const Query& query, const Sources& sources) {
  return query.places_files || (query.detail.time == TimeDetail::steps && sources.all().size() > 1);
}

void settle_times(Needs& needs, Sources& sources, const Window& window, const Query& query) {
  const bool in_steps = needs.detail.time == TimeDetail::steps;
  for (Source& source : sources.all()) source.may_be_placed = query.places_files && !in_steps;
  if (!window.is_set() && !in_steps && !query.needs_extent) return;
  sources.survey();
  if (window.is_set() || shows_file_times(query, sources)) place_files(sources.all());
  if (window.is_set()) sources.require_times();
  Extent extent = sources.extent();
  if (extent.timed) extent = query.whole_extent.value_or(extent);
  if (!extent.timed && query.places_files && in_steps) {
    throw Error(ErrorKind::bad_query, "", "has no timestamps on one clock, so --step cannot apply");
  }
  if (!extent.timed) return;
  needs.window = window.resolve(extent);
  needs.origin_ns = extent.range.start_ns;
  const bool is_lone_file =
      std::ranges::any_of(sources.all(), &Source::is_placed) && !shows_file_times(query, sources);
  if (in_steps && !is_lone_file)
    needs.step_ns = first_step_ns(extent.range.within(needs.window), needs.detail);
}

bool has_samples_of(const Profile& profile, MetricId metric) {
  if (profile.metrics.size() == 1) return !profile.samples.empty();
  bool found = false;
  profile.samples.for_each([&](const Sample& sample) { found = found || sample.metric == metric; });
  return found;
}

// Where a filter emptied the default metric but left others, the first of those is shown.
void skip_empty_default(Profile& profile, Diagnostics& diagnostics) {
  while (profile.metrics.size() > 1 && !has_samples_of(profile, profile.chosen_metric())) {
    diagnostics.note(
        "empty-default",
        "the selection has no " + profile.tables.metric(profile.chosen_metric()).name + " samples");
    profile.metrics.erase(profile.metrics.begin());
    profile.weight = profile.tables.metric(profile.chosen_metric()).default_weight;
  }
}

void warn_of_lost_times(const std::deque<Source>& sources, Diagnostics& diagnostics) {
  const auto timed = std::ranges::find_if(sources, [](const Source& source) {
    return source.extent.timed && source.whole_extent().range.is_known();
  });
  if (timed == sources.end()) return;
  for (const Source& other : sources) {
    if (other.is_left_out && !other.extent.range.is_known()) continue;
    const Extent extent = other.whole_extent();
    if (extent.timed && (extent.clock == timed->extent.clock || !extent.range.is_known())) continue;
    const std::string cause = extent.timed
                                  ? fmt::format("{} and {} are on two clocks that cannot be joined",
                                                timed->origin.name, other.origin.name)
                                  : other.origin.name + " has no timestamps";
    diagnostics.warn(
        "lost-times",
        fmt::format("{}, so the times of {} are left out; convert them apart to keep those", cause,
                    extent.timed ? "all samples" : timed->origin.name));
    return;
  }
}

void settle_rates(Profile& profile, const Query& query, const std::vector<MetricTally>& tallies,
                  Diagnostics& diagnostics) {
  for (const MetricId id : profile.metrics) {
    if (index_of(id) >= tallies.size()) continue;  // No input has it.
    // A script that names a metric relies on the unit of that metric's default weight.
    const bool is_named = !named_metrics(query.selection).empty() ||
                          (id == profile.chosen_metric() && query.selection.weight);
    weigh_mixed_rates(profile, id, tallies[index_of(id)].rates, is_named || query.as_written,
                      diagnostics);
  }
}

// Whether nothing happened in the selection, as opposed to its being emptied by a filter, by
// damage, or by a window that misses the recording.
bool is_truly_zero(const Profile& profile, const MetricTally& tally,
                   const Diagnostics& diagnostics) {
  const TimeRange range = profile.selected_range();
  return tally.in_window == 0 && !diagnostics.has_warnings() &&
         (profile.window == TimeRange::all() || range.start_ns < range.end_ns);
}

// If damage left no samples, reports its warnings as the error.
void throw_if_all_was_lost(const Diagnostics& diagnostics, const Selection& selection) {
  std::string causes;
  std::string input;
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    if (diagnostic.severity != Severity::warning) continue;
    if (causes.empty()) input = diagnostic.input;
    if (diagnostic.input == input) causes += diagnostic.message + "; ";
  }
  if (causes.empty() || !selection.from.empty() || !selection.to.empty()) return;
  throw Error(ErrorKind::bad_input, input, causes + "no sample could be saved");
}

Profile load_from(Sources& sources, Needs& needs, const Plan& plan, const Query& query,
                  Diagnostics& diagnostics) {
  ActivityBuilder activity(needs, plan.threads);
  if (needs.detail.activity != ActivityDetail::none)
    needs.events.make_sink = [&](const EventOrigin& origin) { return activity.make_sink(origin); };
  std::optional<Collector> collector;
  try {
    label_sources(sources.all(), plan.input_labels, plan.labels, needs, query.selection.allow_empty,
                  diagnostics);
    settle_times(needs, sources, plan.window, query);
    select_placed_files(sources.all(), needs.window, query.whole_extent.has_value(), diagnostics);
    collector.emplace(needs);
    sources.decode({plan.threads, plan.labels}, *collector, query.progress, diagnostics);
  } catch (const Error& error) {
    sources.throw_root_cause(error);
    throw;
  }
  Profile profile = collector->take_profile();
  resolve_stand_ins(profile.tables);
  if (query.places_files) place_files(sources.all());
  settle_placed_files(sources.all(), shows_file_times(query, sources), profile, diagnostics);
  profile.extent = sources.extent();
  // A timeline shows placed files, but nothing may take their starts for the times of samples.
  if (!query.places_files && std::ranges::any_of(sources.all(), &Source::is_placed))
    profile.extent.timed = false;
  profile.window = needs.window;
  for (const Source& source : sources.all()) {
    profile.origins.push_back(source.origin);
    if (!source.has_call_graph) profile.call_graph = {};
  }
  if (plan.threads.is_set() || !plan.labels.empty()) profile.call_graph = {};
  if (needs.detail.activity != ActivityDetail::none)
    profile.activity = std::make_shared<Activity>(activity.take());
  if (needs.events.skips_samples) return profile;

  const Selection& selection = query.selection;
  if (profile.tables.metrics.empty()) throw_if_all_was_lost(diagnostics, selection);
  choose_metrics(profile, selection, needs.detail.all_metrics, collector->tallies(), sources.all(),
                 diagnostics);
  drop_diagnostics_of_other_metrics(profile, diagnostics);
  settle_rates(profile, query, collector->tallies(), diagnostics);
  check_depths(profile, collector->greatest_depth(), needs.detail.whole_stacks);
  check_shared_names(profile.tables);
  if (query.shape.fold_inlined && !has_inlined_calls(profile.tables)) {
    diagnostics.note("nothing-inlined",
                     "no frame is marked as inlined, so --fold-inlined changes nothing");
  }
  Detail shown = needs.detail;
  shown.tiers = query.detail.tiers || query.shape.annotate;
  reshape(profile, plan.reshaping, shown);

  if (profile.samples.empty() && !selection.allow_empty) {
    const MetricTally& tally = collector->tallies()[index_of(profile.chosen_metric())];
    if (!query.allow_zero_samples || !is_truly_zero(profile, tally, diagnostics)) {
      throw Error(
          ErrorKind::bad_query, "",
          explain_empty(profile, tally, selection.during, plan.labels, collector->label_keys()));
    }
  }
  if (needs.detail.time != TimeDetail::none) warn_of_lost_times(sources.all(), diagnostics);
  if (!profile.samples.empty()) skip_empty_default(profile, diagnostics);
  for (const std::string& key : collector->crowded_labels()) {
    diagnostics.note("crowded-label " + key,
                     fmt::format("the label '{}' has over {} values, so it is left out; --label "
                                 "still selects by it",
                                 printable(key), format_count(CrowdedLabels::most_values)));
  }
  for (const std::string& key : plan.label_keys()) {
    if (collector->label_keys().contains(key)) continue;
    diagnostics.note("no-label " + key,
                     sources.name() + ": " + explain_missing_label(key, collector->label_keys()));
  }
  return profile;
}

}  // namespace

void validate(const Selection& selection, const Shape& shape) { const Plan plan(selection, shape); }

Profile load(std::vector<Input> inputs, const DetectFormat& detect, const Query& query,
             Diagnostics& diagnostics) {
  const Plan plan(query.selection, query.shape);
  check_metrics_fit(query);
  Needs needs = needs_of(query, plan);
  Diagnostics of_first_pass;
  if (!query.selection.during.empty())
    needs.during = gather_during(inputs, detect, query, needs, of_first_pass);
  if (needs.during && query.events.make_sink) {
    needs.events.make_sink = [&](const EventOrigin& origin) {
      return only_events_during(*needs.during, origin, query.events.make_sink(origin));
    };
  }
  Sources sources(std::move(inputs), detect, needs);
  Profile profile;
  with_error_place(sources.name(),
                   [&] { profile = load_from(sources, needs, plan, query, diagnostics); });
  add_new_kinds(diagnostics, of_first_pass);
  return profile;
}

}  // namespace profconv
