// Drives the readers of all inputs: their surveys, then their tasks, in parallel and in order.
#pragma once

#include <deque>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "libconvert/pipeline/collector.h"
#include "libconvert/pipeline/load.h"
#include "libconvert/pipeline/source.h"
#include "profconv/error.h"

namespace profconv {

class Sources {
 public:
  // `needs` and `detect` must outlive this.
  Sources(std::vector<Input> inputs, const DetectFormat& detect, const Needs& needs);

  // Finds each input's clock and time range before decoding.
  void survey();
  void decode(const RowFilter& filter, Collector& collector,
              const std::function<void(double)>& progress, Diagnostics& diagnostics);

  // In place of those two: a pass only for the events. Gives the inputs back, at their start.
  std::vector<Input> show_events(Diagnostics& diagnostics);

  // Of all inputs together. Untimed if any is, or if their clocks differ.
  [[nodiscard]] Extent extent() const;
  // Throws unless the inputs' samples have times on one clock.
  void require_times() const;

  // Call this when reading has failed with `error`. If an input's gzip data was cut short, or its
  // file changed while it was read, this throws that as the real cause.
  void throw_root_cause(const Error& error) const;

  [[nodiscard]] const std::deque<Source>& all() const { return sources_; }
  [[nodiscard]] std::deque<Source>& all() { return sources_; }
  // A name for the inputs together, for an error that concerns them all.
  [[nodiscard]] std::string name() const;

 private:
  void open(Source& source);
  void survey(Source& source);
  void join_from(size_t first);
  void take_all_but_samples(Batch& batch, Source& source, Diagnostics& diagnostics) const;

  std::deque<Source> sources_;
  const DetectFormat& detect_;
  const Needs& needs_;
  bool surveyed_ = false;
  bool is_read_again_ = false;
  std::set<std::string> joined_formats_;
};

// Runs `work`. If it throws an `Error` that names no place, rethrows it with `place`.
void with_error_place(const std::string& place, const std::function<void()>& work);

}  // namespace profconv
