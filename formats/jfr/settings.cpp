#include "formats/jfr/settings.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "libconvert/support/units.h"

namespace profconv::jfr {
namespace {

constexpr int64_t default_cpu_interval_ns = 10'000'000;
constexpr int64_t default_wall_interval_ns = 50'000'000;

// A period that changed within the chunk is not known for any one sample.
int64_t jvm_period_ns(const std::set<std::string>& periods) {
  if (periods.size() != 1) return 0;
  std::string text = *periods.begin();
  std::erase(text, ' ');
  return parse_duration_ns(text).value_or(0);
}

int64_t interval_ns(const std::string& setting, int64_t default_ns) {
  const int64_t given_ns = parse_integer(setting).value_or(-1);
  return given_ns == 0 ? default_ns : std::max<int64_t>(given_ns, 0);
}

Settings profiler_settings(std::map<std::string, std::string>& values) {
  const std::string& event = values["event"];
  Settings settings{
      .profiler_version = values["version"],
      .samples_are_wall = event == "wall" || (event.empty() && values.contains("wall"))};
  // For other events, such as cache misses, the interval is not a time.
  if (event == "cpu" || event == "itimer" || event == "ctimer" || event == "cpu-clock") {
    settings.cpu_period_ns = interval_ns(values["interval"], default_cpu_interval_ns);
  } else if (!settings.samples_are_wall) {
    settings.other_event = event;
  }
  if (values.contains("wall") || settings.samples_are_wall) {
    settings.wall_period_ns = interval_ns(values[values.contains("wall") ? "wall" : "interval"],
                                          default_wall_interval_ns);
  }
  return settings;
}

}  // namespace

std::optional<Settings> read_settings(const Chunk& chunk) {
  const Type* setting_type = chunk.metadata().find("jdk.ActiveSetting");
  const Type* sample_type = chunk.metadata().find("jdk.ExecutionSample");
  if (chunk.events_of(setting_type) == 0) return std::nullopt;
  std::map<std::string, std::string> values;
  std::set<std::string> periods;
  chunk.for_each_of(setting_type, [&](const Value& setting) {
    if (is_from_profiler(chunk.header())) {
      values.emplace(setting["name"].text(), setting["value"].text());
    } else if (sample_type != nullptr &&
               static_cast<uint64_t>(setting["id"].number()) == sample_type->id &&
               setting["name"].text() == "period") {
      periods.insert(setting["value"].text());
    }
  });
  return values.empty() ? Settings{.cpu_period_ns = jvm_period_ns(periods)}
                        : profiler_settings(values);
}

std::string describe_writer(const Chunk& chunk, const Settings& settings) {
  const Metadata& metadata = chunk.metadata();
  if (chunk.context_type() != nullptr) return "profconv";
  if (is_from_profiler(chunk.header())) {
    const char* name =
        metadata.find("datadog.ExecutionSample") != nullptr ? "Datadog profiler" : "async-profiler";
    return settings.profiler_version.empty()
               ? name
               : fmt::format("{} {}", name, settings.profiler_version);
  }
  std::string writer =
      fmt::format("JDK Flight Recorder (format {}.{})", chunk.header().major, chunk.header().minor);
  chunk.for_each_of(metadata.find("jdk.JVMInformation"), [&](const Value& jvm) {
    const std::string version = jvm["jvmVersion"].text();
    if (!version.empty()) writer = version.substr(0, version.find(" for "));
  });
  return writer;
}

}  // namespace profconv::jfr
