// `--from` and `--to`: their syntax, and what they mean for a given recording.
#pragma once

#include <optional>
#include <string>

#include "libconvert/model/extent.h"
#include "libconvert/support/arithmetic.h"

namespace profconv {

class TimeBound {
 public:
  // Throws `ErrorKind::bad_option`, naming `option`, if `text` is no time.
  TimeBound(std::string option, std::string text);

  [[nodiscard]] int64_t resolve(const Extent& extent) const;
  // Whether this is at or after `other` in any recording.
  [[nodiscard]] bool never_before(const TimeBound& other) const;

 private:
  enum class Base { start, end, share_from_start, share_from_end, time_of_day, unix_epoch };

  bool parse_offset(std::string_view text);
  bool parse_number_alone(std::string_view text);

  std::string option_;
  std::string text_;
  Base base_ = Base::start;
  int64_t amount_ = 0;  // Nanoseconds, or billionths of the whole.
};

class Window {
 public:
  // An empty text leaves that end open.
  Window(const std::string& from, const std::string& to, bool allow_empty);

  [[nodiscard]] bool is_set() const { return from_ || to_; }
  [[nodiscard]] TimeRange resolve(const Extent& extent) const;

 private:
  std::optional<TimeBound> from_;
  std::optional<TimeBound> to_;
  std::optional<std::string> if_backwards_;  // The error, unless that is allowed.
};

// The error, without a place, for a window on samples that have no times.
[[noreturn]] void throw_untimed();

// "12.0 s, from 2026-03-01T10:03:05.500Z to 2026-03-01T10:03:17.500Z", or only the length.
std::string describe_range(const Extent& extent);

constexpr int64_t step_start(int64_t time_ns, int64_t origin_ns, int64_t step_ns) {
  return origin_ns + floor_divide(time_ns - origin_ns, step_ns) * step_ns;
}

}  // namespace profconv
