#include "formats/html/activity_columns.h"

#include <algorithm>

#include "formats/html/tracks.h"
#include "formats/html/wait_encoder.h"
#include "libconvert/findings/finding.h"

namespace profconv::html {
namespace {

// The pipeline applies only the window and the thread filters to the activity. So a part of the
// page is left out if another option could have taken out something that the part would show.
struct AllowedParts {
  explicit AllowedParts(const WriteOptions& options) {
    const Selection& selection = options.selection;
    const Shape& shape = options.shape;
    const bool all_threads = selection.threads.empty() && selection.exclude_threads.empty();
    waits = selection.labels.empty() && selection.include.empty() && selection.exclude.empty() &&
            selection.during.empty() && shape.root.empty();
    wait_names = waits && selection.metric.empty() && shape.hide.empty() && shape.skip == 0 &&
                 shape.min_width_percent == 0 && !shape.simple && !shape.short_names &&
                 !shape.fold_inlined;
    own_counters = waits && all_threads;
    findings = wait_names && all_threads && shape.group_by.empty() && !shape.reverse;
  }

  bool waits = false;  // And requests.
  bool wait_names = false;
  bool own_counters = false;
  bool findings = false;
};

bool shows_activity(const Profile& profile, const WriteOptions& options) {
  const Activity* activity = profile.activity.get();
  return activity != nullptr && !(activity->episodes.empty() && activity->counters.empty()) &&
         options.comparison == Comparison::none && profile.step_ns != 0 && profile.extent.timed &&
         profile.selected_range().is_known();
}

void write_finding(JsonWriter& json, const Profile& profile, const Finding& finding) {
  const TimeRange range = finding.range.is_known() ? finding.range : profile.selected_range();
  json.object([&] {
    json.field("kind", finding.kind).field("isProblem", finding.is_problem);
    json.field("summary", finding.summary).key("functions").array_of(finding.functions);
    json.field("startNs", range.start_ns - profile.extent.range.start_ns);
    json.field("endNs", range.end_ns - profile.extent.range.start_ns);
    json.field("metric", finding.metric);
  });
}

void write_findings(JsonWriter& json, const Profile& profile, const Findings& findings) {
  json.key("findings").array([&] {
    for (const Finding& finding : findings.found) write_finding(json, profile, finding);
  });
  json.key("notChecked").array([&] {
    for (const NotChecked& each : findings.not_checked) json.tuple(each.kind, each.setting);
  });
}

}  // namespace

bool may_have_findings(const Profile& profile, const WriteOptions& options) {
  return shows_activity(profile, options) && AllowedParts(options).findings;
}

std::vector<PageColumn> activity_columns(const Profile& profile, const WriteOptions& options,
                                         size_t cell_count, const Diagnostics& diagnostics) {
  if (!shows_activity(profile, options)) return {};
  const AllowedParts allowed(options);
  WaitEncoder waits(profile, allowed.wait_names);
  JsonWriter json;
  json.object([&] {
    write_tracks(json, profile, allowed.own_counters);
    // A wait takes about the room of two cells, so the waits stay a small part of a large page.
    if (allowed.waits) waits.write(json, std::clamp<size_t>(cell_count / 20, 5'000, 50'000));
    if (allowed.findings) write_findings(json, profile, examine(profile, diagnostics));
  });
  std::vector<PageColumn> columns;
  columns.emplace_back("activity").add_text(json.text());
  columns.push_back(waits.take_thread_table());
  return columns;
}

}  // namespace profconv::html
