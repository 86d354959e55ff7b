#include "formats/html/data_writer.h"

#include "formats/html/activity_columns.h"
#include "formats/html/call_encoder.h"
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
        calls_(profile.tables),
        cells_(profile),
        columns_(calls_.columns()) {
    for (PageColumn* column : tree_.columns()) columns_.push_back(column);
    for (PageColumn* column : cells_.columns()) columns_.push_back(column);
  }

  void write(Output& output) {
    std::vector<PageColumn> activity;
    // Findings take about as long as all the rest, so they get one of the threads.
    const unsigned finding_jobs = jobs_ > 1 && may_have_findings(profile_, options_) ? 1 : 0;
    run_in_order(1 + finding_jobs, 2, [&](size_t job) -> Finish {
      if (job == 0) write_samples(jobs_ - finding_jobs, output);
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
  static constexpr size_t slice_samples = 16384;
  static constexpr size_t least_block_bytes = size_t{96} << 10U;  // Smaller ones compress worse.

  void write_samples(unsigned jobs, Output& output) {
    profile_.samples.for_each_block([&](std::span<const Sample> samples) {
      unencoded_ = samples;
      queue_.write(jobs, output, [&] { return encode_slice(); });
    });
  }

  // False if no sample was left.
  bool encode_slice() {
    const auto slice = unencoded_.first(std::min(unencoded_.size(), slice_samples));
    unencoded_ = unencoded_.subspan(slice.size());
    tree_.take_calls(unencoded_calls_);  // Of the slice before, so that none waits for another.
    share_with_idle_threads(3, [&](size_t encoder) {
      if (encoder == 0) tree_.add(slice);
      if (encoder == 1) calls_.add(unencoded_calls_);
      if (encoder == 2) cells_.add(slice);
    });
    for (PageColumn* column : columns_) queue_.take_from(*column, least_block_bytes);
    return !slice.empty();
  }

  const Profile& profile_;
  const WriteOptions& options_;
  Diagnostics& diagnostics_;
  const unsigned jobs_;
  TreeEncoder tree_;
  // Three threads write to these three, so they must not share a cache line.
  alignas(64) CallEncoder calls_;
  alignas(64) CellEncoder cells_;
  std::vector<PageColumn*> columns_;
  std::span<const Sample> unencoded_;
  PodVector<Call> unencoded_calls_;
  BlockQueue queue_;
};

}  // namespace

void write_data(const Profile& profile, const WriteOptions& options, Output& output,
                Diagnostics& diagnostics) {
  DataWriter(profile, options, diagnostics).write(output);
}

}  // namespace profconv::html
