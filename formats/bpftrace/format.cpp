#include "formats/bpftrace/format.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "formats/shared/text/aggregation.h"
#include "formats/shared/text/rust_name.h"
#include "formats/shared/text/text_blocks.h"
#include "formats/shared/text/text_faults.h"
#include "formats/shared/text/text_scan.h"
#include "libconvert/support/text.h"
#include "libconvert/support/units.h"
#include "profconv/error.h"

namespace profconv::bpftrace {
namespace {

// The `@name` of a line that begins `@name[`, or nothing.
std::string_view map_name(std::string_view text) {
  if (!text.starts_with('@')) return {};
  const std::string_view name = text.substr(0, text.find('['));
  const bool is_word = std::all_of(name.begin() + 1, name.end(), [](char c) {
    return c == '_' || is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  });
  return is_word && name.size() < text.size() ? name : std::string_view();
}

Metric metric_of(const std::string& map) {
  if (map == "@") return {.name = "samples", .rank = other_metric_rank, .aliases = {{map}}};
  Metric metric{.name = map, .rank = other_metric_rank};
  // No alias for a standard name such as `cpu`: nothing says that this map measures that metric.
  if (!standard_metric(map.substr(1))) metric.aliases.push_back({map.substr(1)});
  return metric;
}

bool is_stats(std::string_view value) { return value.find("average") != npos; }

// `12`, or from stats(): `count 3, average 4, total 12` or `{ .count = 3, .average = 4, ... }`.
std::optional<Sample> parse_value(std::string_view value) {
  const auto number_after = [&](std::string_view name) {
    value.remove_prefix(
        std::min(value.find_first_of("-0123456789", value.find(name)), value.size()));
    std::string_view word = take_first_word(value);
    if (word.ends_with(',') || word.ends_with('}')) word.remove_suffix(1);
    return parse_integer(word);
  };
  if (!is_stats(value)) {
    const std::optional<int64_t> count = parse_integer(value);
    return count ? std::optional(Sample{.count = *count}) : std::nullopt;
  }
  const std::optional<int64_t> count = number_after("count");
  const std::optional<int64_t> total = number_after("total");
  if (!count || !total) return std::nullopt;
  return Sample{.count = *count, .value = *total};
}

class BpftraceParser {
 public:
  explicit BpftraceParser(Batch& batch) : batch_(batch), key_(batch) {}

  void read(const Lines& lines) {
    const std::string_view text = trim(lines.line());
    if (text.empty()) return;
    if (histogram_stack_ && read_bucket(text, lines.number())) return;
    histogram_stack_.reset();

    if (const std::string_view name = map_name(text); !name.empty()) {
      end_without_value();
      map_ = &maps_[std::string(name)];
      map_->name = name;
      first_line_ = lines.number();
      in_key_ = true;
      read_keys(text.substr(name.size() + 1), lines);
    } else if (!in_key_) {
      read_other_line(text, lines.number());
    } else if (text.starts_with(',') || text.starts_with(']')) {
      read_keys(text, lines);
    } else {
      add_frame(text);
    }
  }

  [[nodiscard]] bool in_histogram() const { return histogram_stack_.has_value(); }

  void finish() {
    end_without_value();
    skipped_.report(batch_.diagnostics);
    std::vector<std::string> others;
    for (const auto& [name, map] : maps_) {
      if (!map.has_stacks) others.push_back(name);
    }
    if (others.size() == maps_.size()) {
      throw Error(
          ErrorKind::bad_input, "",
          "is bpftrace output with no stacks in it, so it is empty as a profile; count them "
          "in a map, as in `@[kstack, ustack] = count()`, and stop bpftrace with Ctrl-C");
    }
    if (!others.empty()) {
      batch_.diagnostics.note("no-stacks",
                              "left out the maps without stacks: " + list_some(others));
    }
  }

 private:
  struct Map {
    std::string name;
    bool has_stacks = false;
    std::optional<MetricId> metric;
    // Samples with no stack. They wait until another key shows that this map is a profile.
    std::vector<Sample> waiting;
  };

  // Most other lines are whatever the script chose to print.
  void read_other_line(std::string_view text, uint64_t number) {
    if (text.starts_with("]:")) skipped_.add(number, text, "ends a key that never began");
    if (text.starts_with("Lost ") && text.ends_with(" events")) {
      batch_.diagnostics.warn("lost-events",
                              fmt::format("line {}: bpftrace lost events, so a print of a map may "
                                          "be missing; raise BPFTRACE_PERF_RB_PAGES",
                                          number));
    }
    if (text.find("Map full") != npos) {
      batch_.diagnostics.warn("lost-samples", fmt::format("line {}: a map was full, so stacks were "
                                                          "lost; raise BPFTRACE_MAX_MAP_KEYS",
                                                          number));
    }
  }

  // What stands before, between or after stacks: `comm, `, `, 12]: 3`.
  void read_keys(std::string_view text, const Lines& lines) {
    const size_t close = text.rfind("]:");
    for (std::string_view keys = text.substr(0, close); !keys.empty();) {
      const size_t end = std::min(keys.find(", "), keys.size() - (keys.ends_with(',') ? 1 : 0));
      key_.add_scalar(keys.substr(0, end));
      keys.remove_prefix(std::min(end + 2, keys.size()));
    }
    if (close != npos) read_value(trim(text.substr(close + 2)), lines);
  }

  void read_value(std::string_view value, const Lines& lines) {
    if (key_.has_frames() && !map_->has_stacks) {
      map_->has_stacks = true;
      Metric metric = metric_of(map_->name);
      metric.has_value = is_stats(value);
      map_->metric = batch_.metric(metric);
      for (const Sample& sample : std::exchange(map_->waiting, {})) add(sample);
    }
    if (value.empty()) {
      histogram_stack_ = key_.stack();
    } else if (std::optional<Sample> sample = parse_value(value)) {
      sample->stack = key_.stack();
      add(*sample);
    } else if (map_->has_stacks) {
      skipped_.add(lines.number(), lines.line(),
                   "has a value that is no plain whole number of 64 bits");
    }
    key_.clear();
    in_key_ = false;
  }

  // Such as `[8K, 16K)   560 |@@@@|`.
  bool read_bucket(std::string_view text, uint64_t line_number) {
    if (!text.ends_with('|')) {
      const bool is_cut = text.starts_with('[') && text.find('|') != npos;
      if (is_cut) skipped_.add(line_number, text, "is a part of a histogram's row");
      return is_cut;
    }
    text = trim(text.substr(0, text.find('|')));
    const std::optional<int64_t> count = parse_count(take_last_word(text), line_number);
    if (count) add({.count = *count, .stack = *histogram_stack_});
    if (count && map_->has_stacks) note_histogram(batch_.diagnostics);
    return count.has_value();
  }

  // `name+12`, with `@file:line` after it, or in perf's style: `address name+12 (module)`.
  void add_frame(std::string_view text) {
    std::string_view module;
    std::string_view rest = text;
    if (all_hex_digits(take_first_word(rest)) && !rest.empty()) {
      module = take_module(rest);
      if (module == "inlined") module = {};
      if (!rest.empty()) text = rest;
    }
    // A function is the same whether or not it was inlined.
    constexpr std::string_view inlined_mark = "[inlined] ";
    if (text.starts_with(inlined_mark)) text.remove_prefix(inlined_mark.size());
    std::string_view file;
    int32_t line = 0;
    if (const size_t at = text.rfind('@'); at != npos) {
      file = text.substr(at + 1);
      line = take_line_number(file);
      if (line > 0) text = text.substr(0, at);
    }
    const std::string_view name = without_offset(text);
    key_.add_frame(unescape_rust_name(name),
                   {.module = batch_.string(module), .file = batch_.string(line > 0 ? file : "")},
                   line, is_kernel_entry(name));
  }

  void add(Sample sample) {
    if (!map_->has_stacks) {
      map_->waiting.push_back(sample);
    } else if (map_->metric && sample.count != 0) {
      sample.metric = *map_->metric;
      batch_.add(sample);
    }
  }

  void end_without_value() {
    if (!in_key_) return;
    batch_.diagnostics.warn(
        "cut-record",
        fmt::format("line {}: a stack is cut short before its value, and is lost", first_line_));
    key_.clear();
  }

  Batch& batch_;
  AggregationKey key_;
  std::map<std::string, Map> maps_;
  Map* map_ = nullptr;
  bool in_key_ = false;
  uint64_t first_line_ = 0;
  std::optional<StackId> histogram_stack_;
  SkippedLines skipped_;
};

Match detect(std::string_view head) {
  const std::string text = plain_text(head);
  if (looks_binary(text)) return Match::no;
  bool has_banner = false;
  for (Lines lines(text); lines.next();) {
    const std::string_view line = trim(lines.line());
    const bool is_key = line.ends_with('[') || line.ends_with(',') || line.find("]:") != npos;
    // Surer than perf, whose frames it can imitate.
    if (is_key && !map_name(line).empty()) return Match::certain;
    has_banner = has_banner || ((line.starts_with("Attaching ") || line.starts_with("Attached ")) &&
                                line.find(" probe") != npos);
  }
  // A script may print collapsed stacks below the banner.
  return has_banner && text.find(';') == npos ? Match::possible : Match::no;
}

}  // namespace

Format format() {
  return {.name = "bpftrace", .detect = detect, .open = open_aggregations<BpftraceParser>};
}

}  // namespace profconv::bpftrace
