#include "libconvert/query/window.h"

#include <fmt/core.h>

#include <cmath>

#include "libconvert/support/calendar.h"
#include "libconvert/support/units.h"
#include "profconv/error.h"

namespace profconv {
namespace {

constexpr int64_t whole_share = 1'000'000'000;
constexpr int64_t least_epoch_ms = 1'500'000'000'000;

int64_t add_clamped(int64_t a, int64_t b) {
  int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) return b < 0 ? INT64_MIN : INT64_MAX;
  return sum;
}

int64_t share_of(TimeRange range, int64_t share) {
  const int64_t length_ns = range.end_ns - range.start_ns;
  return length_ns / whole_share * share + length_ns % whole_share * share / whole_share;
}

// Of that time on the recording's first day and on the next, the one nearer to the recording.
int64_t nearest_time_of_day(TimeRange range, int64_t time_of_day_ns) {
  const int64_t same_day = local_time_on_day(range.start_ns, 0, time_of_day_ns);
  const int64_t next_day = local_time_on_day(range.start_ns, 1, time_of_day_ns);
  return range.start_ns - same_day > std::max<int64_t>(next_day - range.end_ns, 0) ? next_day
                                                                                   : same_day;
}

}  // namespace

TimeBound::TimeBound(std::string option, std::string text)
    : option_(std::move(option)), text_(std::move(text)) {
  if (parse_number_alone(text_) || parse_offset(text_)) return;
  if (const auto time_of_day_ns = parse_time_of_day(text_)) {
    base_ = Base::time_of_day;
    amount_ = *time_of_day_ns;
  } else if (const auto unix_ns = parse_iso_time(text_)) {
    base_ = Base::unix_epoch;
    amount_ = *unix_ns;
  } else {
    throw Error(
        ErrorKind::bad_option, "",
        fmt::format("{} '{}' is not a time; write it like 90s, 1m30s, 250ms, 25%, -10s (from "
                    "the end), 10:03:05.5 or 2026-03-01T10:03:05Z",
                    option_, text_));
  }
}

bool TimeBound::parse_number_alone(std::string_view text) {
  const auto number = parse_number(text);
  if (!number) return false;
  if (*number == 0) return true;
  if (*number < least_epoch_ms && *number * 1000 >= least_epoch_ms) {
    throw Error(
        ErrorKind::bad_option, "",
        fmt::format("{} {} looks like epoch seconds; give it in the unit milliseconds, as {:.0f}",
                    option_, text, *number * 1000));
  }
  if (*number < least_epoch_ms) {
    throw Error(ErrorKind::bad_option, "",
                fmt::format("{0} {1} needs a unit, such as {1}s or {1}ms", option_, text));
  }
  const auto unix_ns = parse_duration_ns(text_ + "ms");
  base_ = Base::unix_epoch;
  amount_ = unix_ns.value_or(0);
  return unix_ns.has_value();
}

bool TimeBound::parse_offset(std::string_view text) {
  const bool from_end = text.starts_with('-');
  if (from_end || text.starts_with('+')) text.remove_prefix(1);
  if (text.ends_with('%')) {
    const auto percent = parse_number(text.substr(0, text.size() - 1));
    if (!percent || *percent < 0 || *percent > 100) return false;
    base_ = from_end ? Base::share_from_end : Base::share_from_start;
    amount_ = std::llround(*percent / 100 * whole_share);
  } else if (const auto duration_ns = parse_duration_ns(text)) {
    base_ = from_end ? Base::end : Base::start;
    amount_ = *duration_ns;
  } else {
    return false;
  }
  if (from_end) amount_ = -amount_;
  return true;
}

int64_t TimeBound::resolve(const Extent& extent) const {
  const TimeRange range = extent.range;
  if (base_ == Base::start) return add_clamped(range.start_ns, amount_);
  if (base_ == Base::end) return add_clamped(range.end_ns, amount_);
  if (base_ == Base::share_from_start) return range.start_ns + share_of(range, amount_);
  if (base_ == Base::share_from_end) return range.start_ns + share_of(range, whole_share + amount_);
  if (extent.clock != Clock::unix_epoch) {
    throw Error(ErrorKind::bad_query, "",
                fmt::format("has no date or time of day, so {} {} cannot apply; count from its "
                            "start, as in {} 5s",
                            option_, text_, option_));
  }
  return base_ == Base::unix_epoch ? amount_ : nearest_time_of_day(range, amount_);
}

bool TimeBound::never_before(const TimeBound& other) const {
  return base_ == other.base_ && base_ != Base::time_of_day && amount_ >= other.amount_;
}

Window::Window(const std::string& from, const std::string& to, bool allow_empty) {
  if (!from.empty()) from_.emplace("--from", from);
  if (!to.empty()) to_.emplace("--to", to);
  if (!from_ || !to_ || allow_empty) return;
  if_backwards_ = fmt::format("the window is empty, as --from {} is not before --to {}", from, to);
  if (from_->never_before(*to_)) throw Error(ErrorKind::bad_option, "", *if_backwards_);
}

TimeRange Window::resolve(const Extent& extent) const {
  TimeRange window = TimeRange::all();
  if (!extent.range.is_known()) return window;
  if (from_) window.start_ns = from_->resolve(extent);
  if (to_) window.end_ns = to_->resolve(extent);
  if (window.start_ns > window.end_ns && if_backwards_) {
    throw Error(ErrorKind::bad_query, "",
                *if_backwards_ + "; the recording lasts " + describe_range(extent));
  }
  return {window.start_ns, std::max(window.start_ns, window.end_ns)};
}

void throw_untimed() {
  throw Error(ErrorKind::bad_query, "",
              "has no timestamps, so a time window cannot apply; remove the window, or use a timed "
              "format such as JFR");
}

std::string describe_range(const Extent& extent) {
  std::string length = format_duration(extent.range.end_ns - extent.range.start_ns);
  if (extent.clock != Clock::unix_epoch) return length;
  return fmt::format("{}, from {} to {}", length, format_local_time(extent.range.start_ns),
                     format_local_time(extent.range.end_ns));
}

}  // namespace profconv
