#include "formats/dtrace/format.h"

#include <fmt/core.h>

#include "formats/shared/text/aggregation.h"
#include "formats/shared/text/rust_name.h"
#include "formats/shared/text/text_blocks.h"
#include "formats/shared/text/text_faults.h"
#include "formats/shared/text/text_scan.h"
#include "libconvert/support/text.h"

namespace profconv::dtrace {
namespace {

// Frames are indented by 14 columns, and other keys by 2.
size_t indent_of(std::string_view line) {
  size_t columns = 0;
  for (const char c : line.substr(0, line.find_first_not_of(" \t"))) columns += c == '\t' ? 8 : 1;
  return columns;
}
constexpr size_t least_frame_indent = 8;

bool is_symbol(std::string_view text) {
  return text.find('`') != npos || (text.starts_with("0x") && all_hex_digits(text.substr(2)));
}

// Stricter, for text that may be prose with `quoted` words.
bool is_sure_symbol(std::string_view text) {
  const size_t tick = text.find('`');
  if (tick == npos) return is_symbol(text);
  return tick > 0 && tick + 1 < text.size() && text.rfind('`') < text.find(' ', tick) &&
         !is_blank(text[tick - 1]) && !text.ends_with('`');
}

// A key from `func()` or `ufunc()` is spelled as a frame is, but has its count beside it.
bool ends_in_count_column(std::string_view text) {
  std::string_view keys = text;
  const std::string_view count = take_last_word(keys);
  return all_digits(count) && text.size() - keys.size() - count.size() > 1;
}

bool is_title(std::string_view text) {
  return text.starts_with("CPU ") && text.ends_with("FUNCTION:NAME");
}

// The title, the probes that fired under it, and what DTrace says as it starts.
bool is_banner(std::string_view text) {
  if (is_title(text) || text == "^C" || text.starts_with('#')) return true;
  if (text.starts_with("dtrace: "))
    return text.find(" matched ") != npos || text.ends_with("exited");
  const std::string_view cpu = take_first_word(text);
  const std::string_view probe_id = take_first_word(text);
  return all_digits(cpu) && all_digits(probe_id) && take_first_word(text).find(':') != npos;
}

bool is_kernel(std::string_view module) {
  return module == "unix" || module == "genunix" || module == "mach_kernel" ||
         module == "vmlinux" || module == "kernel" || module.starts_with("kernel.");
}

class DtraceParser {
 public:
  explicit DtraceParser(Batch& batch)
      : batch_(batch),
        metric_(batch.metric({.name = "samples", .rank = other_metric_rank})),
        key_(batch) {}

  void read(const Lines& lines) {
    const std::string_view text = trim(lines.line());
    if (text.empty()) return end_stack();
    if (histogram_stack_ && read_bucket(text, lines.number())) return;
    histogram_stack_.reset();
    if (text.starts_with("value ") && text.find(" Distribution ") != npos) {
      note_histogram(batch_.diagnostics);
      histogram_stack_ = take_stack();
    } else if (is_banner(text)) {
      drop_title();
    } else {
      read_data(lines, text);
    }
  }

  [[nodiscard]] bool in_histogram() const { return histogram_stack_.has_value(); }

  void finish() {
    drop_leading_keys();
    if (key_.has_frames()) {
      batch_.diagnostics.warn("cut-record", fmt::format("line {}: the last stack has no count and "
                                                        "is lost; the text is cut short",
                                                        first_line_));
    }
    skipped_.report(batch_.diagnostics);
  }

 private:
  // Only a count ends a record: a user stack may follow the kernel's.
  void end_stack() {
    drop_title();
    key_.end_stack();
  }

  // A centred title is indented as frames are, but has no symbol and no count.
  void drop_title() {
    if (!key_.has_frames() || has_symbol_) return;
    skipped_.add(first_line_, first_frame_, "is followed by no count");
    key_.clear();
  }

  void read_data(const Lines& lines, std::string_view text) {
    const size_t indent = indent_of(lines.line());
    std::string_view keys = text;
    const bool is_one_number = indent >= least_frame_indent && is_local_number(text);
    const std::string_view last_word =
        is_one_number ? std::exchange(keys, {}) : take_last_word(keys);
    const bool is_frame = is_symbol(text) && !ends_in_count_column(text) &&
                          (indent > 0 || std::ranges::count(text, '`') <= 1);
    const bool is_key_line = indent > 0 && indent < least_frame_indent && !is_frame;
    const bool may_count =
        key_.has_frames() ? keys.empty() || is_key_line : keys.empty() && indent > 0;
    if (const auto count = may_count ? parse_count(last_word, lines.number()) : std::nullopt) {
      key_.add_scalar(keys);
      add(take_stack(), *count);
    } else if (is_frame || indent >= least_frame_indent) {
      if (!key_.has_frames()) start_record(text, lines.number());
      has_symbol_ = has_symbol_ || is_frame;
      add_frame(text);
    } else if (is_key_line && !key_.has_frames()) {
      drop_leading_keys();
      leading_keys_ = text;
      leading_keys_line_ = lines.number();
    } else if (is_key_line) {
      key_.add_scalar(text);
    } else {
      skipped_.add(lines.number(), text, "is neither a frame nor a count");
    }
  }

  void start_record(std::string_view frame, uint64_t line_number) {
    first_frame_ = frame;
    first_line_ = line_number;
    has_symbol_ = false;
    if (leading_keys_line_ + 1 != line_number) drop_leading_keys();
    key_.add_scalar(std::exchange(leading_keys_, {}));
  }

  void drop_leading_keys() {
    if (leading_keys_.empty()) return;
    skipped_.add(leading_keys_line_, std::exchange(leading_keys_, {}), "has no stack");
  }

  void add_frame(std::string_view text) {
    const size_t tick = text.find('`');
    const std::string_view module = tick == npos ? "" : text.substr(0, tick);
    std::string_view name = without_offset(text.substr(tick + 1));
    if (name.starts_with("0x") || name.empty()) name = text;  // An address means little alone.
    key_.add_frame(unescape_rust_name(name), {.module = batch_.string(module)}, 0,
                   is_kernel(module));
  }

  // Such as `1024 |@@@@    12`.
  bool read_bucket(std::string_view text, uint64_t line_number) {
    const std::optional<int64_t> count =
        text.find('|') == npos ? std::nullopt : parse_count(take_last_word(text), line_number);
    if (count) add(*histogram_stack_, *count);
    return count.has_value();
  }

  StackId take_stack() {
    key_.add_scalar(std::exchange(leading_keys_, {}));
    const StackId stack = key_.stack();
    key_.clear();
    return stack;
  }

  void add(StackId stack, int64_t count) {
    if (metric_ && count != 0) batch_.add({.count = count, .metric = *metric_, .stack = stack});
  }

  Batch& batch_;
  std::optional<MetricId> metric_;
  AggregationKey key_;
  std::string leading_keys_;  // They are a record's only if a stack follows.
  uint64_t leading_keys_line_ = 0;
  std::string first_frame_;
  uint64_t first_line_ = 0;
  bool has_symbol_ = false;
  std::optional<StackId> histogram_stack_;
  SkippedLines skipped_;
};

Match detect(std::string_view head) {
  const std::string text = plain_text(head);
  if (looks_binary(text)) return Match::no;
  bool follows_symbol = false;
  bool has_record = false;
  size_t own = 0;
  size_t others = 0;
  for (Lines lines(text); lines.next();) {
    const std::string_view line = trim(lines.line());
    if (line.empty()) continue;
    if (is_title(line)) return Match::likely;
    std::string_view rest = line;
    const std::string_view last_word = take_last_word(rest);
    const bool ends_in_count = all_digits(last_word) || is_local_number(last_word);
    const size_t indent = indent_of(lines.line());
    const bool is_count = ends_in_count && (rest.empty() || indent > 0);
    const bool ends_record = (is_count && (!is_symbol(rest) || ends_in_count_column(line))) ||
                             line.find("- Distribution -") != npos;
    has_record = has_record || (follows_symbol && ends_record);
    follows_symbol = is_sure_symbol(line) && !ends_in_count;
    ++(follows_symbol || is_count || indent >= least_frame_indent ? own : others);
  }
  return has_record && is_mostly_own(own, others) ? Match::likely : Match::no;
}

}  // namespace

Format format() {
  return {.name = "dtrace", .detect = detect, .open = open_aggregations<DtraceParser>};
}

}  // namespace profconv::dtrace
