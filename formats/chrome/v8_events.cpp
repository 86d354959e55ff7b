#include "formats/chrome/v8_events.h"

#include <fmt/core.h>

namespace profconv::chrome {
namespace {

// The same fields stand in `args.data` and in its `cpuProfile`, depending on the version.
struct ChunkFields {
  V8Profile& profile;
  Tables& tables;
  std::vector<int64_t> nodes{};
  std::vector<int64_t> deltas_ns{};

  void read(JsonReader& json, std::string_view key) {
    if (key == "startTime") profile.start_ns = read_time_ns(json);
    if (key == "nodes") profile.tree.read_nodes(json, tables);
    if (key == "samples") json.for_each_item([&] { nodes.push_back(json.integer()); });
    if (key == "timeDeltas") {
      json.for_each_item([&] { deltas_ns.push_back(read_time_ns(json).value_or(0)); });
    }
  }

  void read_data(JsonReader& json) {
    json.for_each_field([&](std::string_view key) {
      if (key == "cpuProfile") {
        json.for_each_field([&](std::string_view inner) { read(json, inner); });
      } else {
        read(json, key);
      }
    });
  }
};

}  // namespace

V8Profile& V8Events::profile_of(const Event& event, uint32_t track) {
  std::vector<V8Profile>& profiles = trace_.v8_profiles;
  if (event.name == "CpuProfile") return profiles.emplace_back(V8Profile{.track = track});
  const auto [latest, is_new] =
      latest_.try_emplace({std::string(event.pid), std::string(event.id)});
  const bool starts = event.name == "Profile";
  if (is_new || (starts && profiles[latest->second].start_ns)) {
    latest->second = profiles.size();
    profiles.push_back({.track = track});
  }
  V8Profile& profile = profiles[latest->second];
  if (starts) {
    profile.track = track;
    profile.start_ns = event.time_ns;
  }
  return profile;
}

void V8Events::add(const Event& event, uint32_t track, JsonReader& args) {
  ChunkFields chunk{profile_of(event, track), trace_.tables};
  args.for_each_field([&](std::string_view key) {
    if (key == "data" && args.type() == JsonType::object) chunk.read_data(args);
  });
  if (chunk.nodes.size() != chunk.deltas_ns.size()) {
    diagnostics_.warn("missing-times",
                      fmt::format("{}: a V8 profile has {} samples but {} times", args.place(),
                                  chunk.nodes.size(), chunk.deltas_ns.size()));
    chunk.deltas_ns.resize(chunk.nodes.size());
  }
  if (chunk.nodes.empty()) return;
  std::vector<V8Sample> samples(chunk.nodes.size());
  for (size_t at = 0; at < samples.size(); ++at)
    samples[at] = {chunk.deltas_ns[at], chunk.nodes[at]};
  chunk.profile.chunks.push_back(
      {event.time_ns.value_or(0), trace_.spool.append<V8Sample>(samples)});
}

TimeRange V8Events::finish() {
  std::erase_if(trace_.v8_profiles, [](const V8Profile& each) { return each.chunks.empty(); });
  TimeRange range;
  for (V8Profile& profile : trace_.v8_profiles) {
    profile.tree.stacks.resolve(trace_.tables, diagnostics_);
    std::stable_sort(profile.chunks.begin(), profile.chunks.end(),
                     [](const auto& a, const auto& b) { return a.time_ns < b.time_ns; });
    // A ring buffer can lose the start. A chunk is written just after its last sample.
    if (!profile.start_ns) {
      int64_t length_ns = 0;
      for_each_sample(trace_, profile, [&](int64_t time_ns, int64_t) { length_ns = time_ns; });
      profile.start_ns = advance_time(profile.chunks.back().time_ns, -length_ns);
    }
    for_each_sample(trace_, profile,
                    [&](int64_t time_ns, int64_t) { range.extend({time_ns, time_ns + 1}); });
  }
  return range;
}

}  // namespace profconv::chrome
