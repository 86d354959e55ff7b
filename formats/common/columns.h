// pprof and OTLP have named columns of numbers where the model has metrics with two weights. This
// is the way from one to the other, and back.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "libconvert/model/profile.h"
#include "libconvert/query/batch.h"

namespace profconv {

struct ColumnType {
  std::string name{};
  std::string unit{};
  bool operator==(const ColumnType&) const = default;
};

struct Period {
  ColumnType type{};
  int64_t length = 0;
};

// A start of 0 is unknown. A time that cannot be true is taken as unknown too.
Extent extent_of(int64_t start_unix_ns, int64_t duration_ns);

// A file's columns, paired up as metrics.
class ColumnMetrics {
 public:
  struct Column {
    size_t metric = 0;
    Weight weight = Weight::count;
    int64_t factor = 1;  // To nanoseconds or bytes.
  };

  ColumnMetrics() = default;
  // The default column is the last, unless one has that name. Throws if there are too many.
  ColumnMetrics(const std::vector<ColumnType>& types, std::string_view default_name,
                const std::vector<Period>& periods, MetricShape shape);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }

  // Declares the metrics. Gives each one's id, if it is wanted.
  std::vector<std::optional<MetricId>> declare(Batch& batch) const;
  // Adds a number from a column to the weight that the column stands for.
  void add_to(Sample& sample, size_t column, int64_t number) const;

 private:
  void add_column(const ColumnType& type, const std::string& metric_name, Weight weight,
                  MetricShape shape);

  std::vector<Metric> metrics_;
  std::vector<Column> columns_;
};

struct OutputColumn {
  ColumnType type{};
  MetricId metric{};
  Weight weight = Weight::count;
  bool is_default = false;
};

// Each weight of each metric, under the name that Go's profiles give it where they have one.
std::vector<OutputColumn> output_columns(const Profile& profile);
// An empty type if there is nothing to say.
Period period_of(const Metric& metric);

// Visits the samples a block at a time. Columns hold whole numbers, so fractions are rounded, with
// a warning; each remainder is carried to the next sample, which keeps the totals.
void for_each_whole_block(const Profile& profile, Diagnostics& diagnostics,
                          const std::function<void(std::span<const Sample>)>& visit);

}  // namespace profconv
