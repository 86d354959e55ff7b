#include "formats/otlp/outline.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "formats/otlp/format.h"
#include "libconvert/support/text.h"
#include "profconv/error.h"

namespace profconv::otlp {
namespace {

// Nothing in a message says which release numbered it, but its first samples give it away.
class SampleSurvey {
 public:
  static constexpr size_t samples_per_series = 16;

  void add(const std::string& bytes) {
    wire::Sample sample;
    wire::OldSample old;
    if (!sample.ParseFromString(bytes) || !old.ParseFromString(bytes)) return;
    (sample.time_ns().empty() ? has_untimed_ : has_timed_) = true;

    // Field 3 is a list only in the old numbering, and field 4 only in the new.
    const bool has_values = !sample.value().empty();
    is_new_ = is_new_ || (has_values && !old.has_link());
    is_old_ = is_old_ || (!old.attribute().empty() && !sample.has_link()) ||
              (!old.value().empty() && !has_values && sample.time_ns().empty());
    could_be_values_ = could_be_values_ && old.value_size() == old.time_ns_size();
    for (const int64_t number : old.value()) largest_ = std::max(largest_, number);
  }

  [[nodiscard]] bool is_old(size_t attribute_count) const {
    const bool exceeds_table = largest_ > 0 && static_cast<size_t>(largest_) >= attribute_count;
    return !is_new_ && (is_old_ || (could_be_values_ && exceeds_table));
  }
  [[nodiscard]] bool has_timed() const { return has_timed_; }
  [[nodiscard]] bool has_untimed() const { return has_untimed_; }

 private:
  bool has_timed_ = false;
  bool has_untimed_ = false;
  bool is_new_ = false;
  bool is_old_ = false;
  bool could_be_values_ = true;
  int64_t largest_ = 0;
};

class OutlineReader {
 public:
  OutlineReader(Input& input, Diagnostics& diagnostics)
      : input_(input), fields_(input), diagnostics_(diagnostics) {}

  Outline read(bool may_be_old) && {
    while (fields_.next()) {
      if (!fields_.is_delimited()) continue;
      if (fields_.number() == wire::File::kSourceFieldNumber)
        read_source();
      else if (fields_.number() == wire::File::kDictionaryFieldNumber)
        read_dictionary();
    }
    check_is_usable();
    result_.has_old_samples = may_be_old && survey_.is_old(result_.dictionary.attribute_count());
    find_extent();
    describe_columns();
    return std::move(result_);
  }

 private:
  void read_source() {
    wire::Resource& resource = result_.resources.emplace_back();
    for (const uint64_t end = fields_.enter(); fields_.next(end);) {
      if (fields_.number() == wire::Source::kResourceFieldNumber) {
        fields_.read(resource);
      } else if (fields_.number() == wire::Source::kGroupFieldNumber) {
        read_group();
      }
    }
  }

  void read_group() {
    for (const uint64_t end = fields_.enter(); fields_.next(end);) {
      if (fields_.number() == wire::Group::kScopeFieldNumber && !scope_) {
        fields_.read(scope_.emplace());
      } else if (fields_.number() == wire::Group::kSeriesFieldNumber) {
        read_series();
      }
    }
  }

  void read_series() {
    Outline::Series& series = result_.series.emplace_back();
    series.resource = result_.resources.size() - 1;
    series.end = fields_.enter();
    std::string bytes;
    for (size_t samples = 0; fields_.next(series.end);) {
      const int number = fields_.number();
      if (number == wire::Series::kSampleFieldNumber) {
        if (samples == 0) series.first_sample = fields_.offset();
        if (samples++ < SampleSurvey::samples_per_series && fields_.read(bytes)) survey_.add(bytes);
      } else if (!fields_.is_delimited()) {
        fields_.merge_number_into(series.header);
      } else if (is_header_field(number) && fields_.read(bytes)) {
        std::string field;
        append_field(field, number, bytes);
        series.header.MergeFromString(field);
      }
    }
  }

  static bool is_header_field(int number) {
    return number == wire::Series::kColumnFieldNumber ||
           number == wire::Series::kPeriodTypeFieldNumber ||
           number == wire::Series::kAttributeFieldNumber;
  }

  void read_dictionary() {
    if (std::exchange(has_dictionary_, true)) {
      fail(
          fmt::format("byte {}: has a second dictionary; if this is several messages joined into "
                      "one file, give them as separate inputs",
                      fields_.offset()));
    }
    result_.dictionary.read(fields_, diagnostics_);
  }

  void check_is_usable() {
    std::string damage = fields_.damage();
    if (damage.empty() && !input_.damage().empty()) damage = "is cut short";
    const bool is_usable = result_.dictionary.has_stacks() && !result_.series.empty();
    if (!is_usable && !damage.empty()) {
      fail(damage +
           ", before its table of stacks, so nothing can be saved; copy or export it again");
    }
    if (result_.series.empty()) fail("is an empty OTLP message, with no profiles");
    if (!is_usable) {
      fail(
          "has no table of stacks: it is cut short, or from a release of OTLP before 1.8, which is "
          "not read; export it again, or as pprof");
    }
    if (!damage.empty()) diagnostics_.warn("cut-profile", damage + "; all that followed is lost");
  }

  void find_extent() {
    Extent& extent = result_.extent;
    for (const Outline::Series& series : result_.series) {
      const Extent own = extent_of(static_cast<int64_t>(series.header.start_ns()),
                                   static_cast<int64_t>(series.header.duration_ns()));
      if (own.clock > extent.clock) extent = own;
      if (own.clock == extent.clock) extent.range.extend(own.range);
    }
    if (survey_.has_timed() && survey_.has_untimed()) {
      diagnostics_.note("some-untimed", "only some samples have times, so none are used");
    } else if (survey_.has_timed()) {
      if (extent.clock != Clock::unix_epoch) extent = {Clock::unix_epoch};
      extent.timed = true;
    }
  }

  void describe_columns() {
    std::vector<ColumnType> types;
    std::vector<Period> periods;
    std::map<std::pair<std::string, std::string>, size_t> positions;
    for (Outline::Series& series : result_.series) {
      const ColumnType type = type_of(series.header.column());
      const auto [entry, is_new] = positions.try_emplace({type.name, type.unit}, types.size());
      series.column = entry->second;
      if (!is_new) continue;
      types.push_back(type);
      check_column_count(types.size());
      // What `samples` counts is told by the first period of a clock, so its own goes first.
      periods.insert(type.name == "samples" ? periods.begin() : periods.end(),
                     {type_of(series.header.period_type()), series.header.period()});
    }

    std::string_view default_name;
    const wire::Scope scope = scope_.value_or(wire::Scope());
    for (const wire::Pair& pair : scope.attribute()) {
      if (result_.dictionary.key_of(pair, diagnostics_) == default_column_key) {
        default_name = result_.dictionary.text_of(pair.value(), diagnostics_);
      }
    }
    result_.writer = repair_utf8(scope.name());
    result_.metrics =
        ColumnMetrics(types, default_name, periods,
                      result_.extent.timed ? MetricShape::point : MetricShape::untimed);
  }

  ColumnType type_of(const wire::Type& type) {
    const CodeTable& code = result_.dictionary.code;
    return column_type(code.string(type.name_string(), diagnostics_),
                       code.string(type.unit_string(), diagnostics_));
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw Error(ErrorKind::bad_input, input_.name(), cause);
  }

  Input& input_;
  FieldStream fields_;
  Diagnostics& diagnostics_;
  Outline result_;
  SampleSurvey survey_;
  std::optional<wire::Scope> scope_;  // The first.
  bool has_dictionary_ = false;
};

}  // namespace

Outline read_outline(Input& input, bool may_be_old, Diagnostics& diagnostics) {
  return OutlineReader(input, diagnostics).read(may_be_old);
}

}  // namespace profconv::otlp
