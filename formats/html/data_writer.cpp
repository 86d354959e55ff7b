#include "formats/html/data_writer.h"

#include "formats/html/activity_columns.h"
#include "formats/html/call_graph_columns.h"
#include "formats/html/cell_encoder.h"
#include "formats/html/header.h"
#include "formats/html/tree_encoder.h"
#include "libconvert/support/ordered_work.h"

namespace profconv::html {
namespace {

// Encodes the samples a slice at a time, so that compressing can go on beside it.
class DataWriter {
 public:
  DataWriter(const Profile& profile, const WriteOptions& options, Diagnostics& diagnostics)
      : profile_(profile),
        options_(options),
        diagnostics_(diagnostics),
        jobs_(profile.samples.size() < worth_a_thread ? 1 : options.jobs),
        tree_(profile.tables),
        cells_(profile),
        columns_(tree_.columns()) {
    for (PageColumn* column : cells_.columns()) columns_.push_back(column);
  }

  void write(Output& output) {
    std::vector<PageColumn> activity;
    run_in_order(jobs_, 2, [&](size_t job) -> Finish {
      if (job == 0) write_samples(output);
      if (job == 1)
        activity = activity_columns(profile_, options_, profile_.samples.size(), diagnostics_);
      return nullptr;
    });
    for (PageColumn* column : columns_) queue_.take_from(*column);
    PageColumn header("header");
    header.add_text(header_json(profile_, options_, {tree_.node_count(), cells_.cell_counts()}));
    queue_.take_from(header);
    for (PageColumn& column : activity) queue_.take_from(column);
    for (PageColumn& column : call_graph_columns(profile_)) queue_.take_from(column);
    queue_.write(jobs_, output, [] { return false; });
  }

 private:
  static constexpr size_t worth_a_thread = 10'000;
  static constexpr size_t slice_samples = 8192;
  static constexpr size_t least_block_bytes = size_t{96} << 10U;  // Smaller ones compress worse.

  void write_samples(Output& output) {
    profile_.samples.for_each_block([&](std::span<const Sample> samples) {
      unencoded_ = samples;
      queue_.write(jobs_, output, [&] { return encode_slice(); });
    });
  }

  // False if no sample was left.
  bool encode_slice() {
    const auto slice = unencoded_.first(std::min(unencoded_.size(), slice_samples));
    unencoded_ = unencoded_.subspan(slice.size());
    tree_.add(slice);
    cells_.add(slice);
    for (PageColumn* column : columns_) queue_.take_from(*column, least_block_bytes);
    return !slice.empty();
  }

  const Profile& profile_;
  const WriteOptions& options_;
  Diagnostics& diagnostics_;
  const unsigned jobs_;
  TreeEncoder tree_;
  CellEncoder cells_;
  std::vector<PageColumn*> columns_;
  std::span<const Sample> unencoded_;
  BlockQueue queue_;
};

}  // namespace

void write_data(const Profile& profile, const WriteOptions& options, Output& output,
                Diagnostics& diagnostics) {
  DataWriter(profile, options, diagnostics).write(output);
}

}  // namespace profconv::html
