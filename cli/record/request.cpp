#include "cli/record/request.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "cli/parser.h"
#include "formats/table.h"
#include "libconvert/support/units.h"
#include "profconv/error.h"

namespace profconv::cli {
namespace {

using sampler::EventSpec;
using sampler::RecordOptions;

constexpr const char* usage =
    R"(Usage: profconv record [options] (--pid PID | -- COMMAND...)

Samples a native program, with its threads and child processes, and exits as the command does.)";

constexpr const char* examples =
    "  profconv record -o app.html -- ./app\n"
    "  profconv record --pid 4242 --duration 30s\n"
    "  profconv record --event wall -o waits.html -- ./app\n"
    "  profconv record --event alloc -- ./app\n"
    "  profconv record --last 5s --trigger func:on_timeout -o stall.json -- ./app\n";

int64_t to_duration_ns(const std::string& option, const std::string& value) {
  const std::optional<int64_t> duration_ns = parse_duration_ns(value);
  if (duration_ns.value_or(0) > 0) return *duration_ns;
  throw Error(ErrorKind::bad_option, option,
              fmt::format("'{}' is not a duration; write one like 30s, 1m30s or 250ms", value));
}

unsigned to_number_within(const std::string& option, const std::string& value, unsigned least,
                          unsigned most) {
  const unsigned number = to_whole_number(option, value, least);
  if (number <= most) return number;
  throw Error(ErrorKind::bad_option, option,
              fmt::format("{} is too much; the most is {}", value, most));
}

void add_target_options(Parser& parser, RecordOptions& options) {
  parser.section("Target");
  parser.operands(options.command);
  parser.option(
      "pid", "PID",
      [&](const std::string& value) {
        options.pid = static_cast<int>(to_number_within("--pid", value, 1, INT_MAX));
      },
      "attach to a running process");
  parser.option(
      "duration", "T",
      [&](const std::string& value) { options.duration_ns = to_duration_ns("--duration", value); },
      "stop recording after this long; the target runs on");
}

void add_sampling_options(Parser& parser, RecordOptions& options) {
  parser.option(
      "frequency", "HZ",
      [&](const std::string& value) {
        options.frequency_hz = to_number_within("--frequency", value, 1, 100'000);
      },
      "samples a second, for each thread (default 999)");
  parser.option(
      "backend", "NAME",
      [&](const std::string& value) {
        options.backend =
            static_cast<sampler::Backend>(to_choice("--backend", value, {"auto", "perf", "timer"}));
      },
      "perf, timer, or auto (the default): perf if it is allowed");
  parser.option(
      "mode", "NAME",
      [&](const std::string& value) {
        options.mode =
            static_cast<sampler::Mode>(to_choice("--mode", value, {"user", "kernel", "both"}));
      },
      "user, kernel or both (default: both if it is allowed, else user)");
  parser.option(
      "stack-size", "BYTES",
      [&](const std::string& value) {
        options.stack_bytes = to_number_within("--stack-size", value, 256, 131'072);
      },
      "how much of the stack a sample copies (default: what the buffers allow)");
}

void add_snapshot_options(Parser& parser, RecordOptions& options, std::string& trigger) {
  parser.section("Snapshot");
  parser.option(
      "last", "T",
      [&](const std::string& value) { options.last_ns = to_duration_ns("--last", value); },
      "keep only the last T, and write it at the trigger");
  parser.option("trigger", "WHAT", trigger,
                "exit (the default), signal (SIGUSR1 to the recorder), or func:NAME");
}

void set_trigger(const std::string& trigger, RecordOptions& options, const Parser& parser) {
  if (!options.last_ns) parser.fail("--trigger needs --last, to say how much to keep");
  options.trigger = static_cast<sampler::Trigger>(
      to_choice("--trigger", trigger.starts_with("func:") ? "func:NAME" : trigger,
                {"exit", "signal", "func:NAME"}));
  if (options.trigger != sampler::Trigger::function) return;
  options.events.push_back(sampler::parse_event(trigger));
  options.events.back().is_recorded = false;
}

std::vector<EventSpec> to_events(const std::vector<std::string>& names, unsigned period,
                                 const Parser& parser) {
  std::vector<EventSpec> events;
  bool is_period_used = false;
  for (const std::string& name : names) {
    if (std::ranges::count(events, name, &EventSpec::text) > 0) continue;
    EventSpec& spec = events.emplace_back(sampler::parse_event(name));
    if (period == 0 || spec.is_timed()) continue;
    spec.period = period;
    is_period_used = true;
  }
  if (period != 0 && !is_period_used) {
    parser.fail("--period is for events that are counted; cpu and wall follow --frequency");
  }
  return events;
}

}  // namespace

std::optional<RecordRequest> parse_record_request(const std::vector<std::string>& arguments) {
  RecordRequest request;
  RecordOptions& options = request.options;
  std::vector<std::string> event_names;
  unsigned period = 0;
  std::string trigger;

  Parser parser("record", usage, examples);
  parser.section("Output");
  parser.option("output,o", "FILE", request.output_path,
                "its extension gives the format (default profile.jfr)");
  parser.option("format", "NAME", request.output_format, "the format, whatever the extension");
  parser.flag("quiet,q", request.quiet, "print only warnings and errors");
  add_target_options(parser, options);
  parser.section("Sampling");
  parser.option("event,e", "NAME", event_names,
                "cpu (the default), wall, alloc, page-faults, usdt:PROVIDER:NAME, func:NAME, a "
                "hardware counter such as cycles, or a tracepoint as GROUP:NAME; may be repeated");
  parser.option(
      "period", "N",
      [&](const std::string& value) { period = to_number_within("--period", value, 1, 1U << 30U); },
      "take one sample in N of an event that is counted; for alloc, in N bytes");
  add_sampling_options(parser, options);
  add_snapshot_options(parser, options, trigger);
  if (!parser.parse(arguments)) return std::nullopt;

  if (options.command.empty() == (options.pid == 0)) {
    parser.fail("give either a command after --, or --pid");
  }
  if (event_names.empty()) event_names = {"cpu"};
  options.events = to_events(event_names, period, parser);
  if (!trigger.empty()) set_trigger(trigger, options, parser);
  if (options.pid != 0 && options.find(sampler::EventKind::alloc)) {
    parser.fail("alloc must be recorded from the program's start; give a command instead of --pid");
  }
  if (options.mode == sampler::Mode::kernel &&
      std::ranges::any_of(options.events, &EventSpec::is_probe)) {
    parser.fail("a probe has no kernel stack; remove --mode kernel");
  }
  if (request.output_path.empty()) {
    const std::string format = request.output_format.empty() ? "jfr" : request.output_format;
    request.output_path = fmt::format("profile{}", output_format_named(format).extensions.front());
  }
  return request;
}

}  // namespace profconv::cli
