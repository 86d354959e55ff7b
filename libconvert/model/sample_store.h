// Any number of samples in bounded memory: past a budget they go to a temporary file.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

#include "libconvert/model/sample.h"
#include "libconvert/support/pod_vector.h"

namespace profconv {

// Both sorts are stable.
enum class SampleOrder { as_added, by_time, by_thread_then_time };

class SpillFile;

class SampleStore {
 public:
  static constexpr size_t default_budget = size_t{1} << 21U;  // Samples; about 100 MB.

  explicit SampleStore(SampleOrder order = SampleOrder::as_added, size_t budget = default_budget);
  // Takes over samples that are in memory already, and keeps them there.
  explicit SampleStore(PodVector<Sample> samples);
  SampleStore(SampleStore&&) noexcept;
  SampleStore& operator=(SampleStore&&) noexcept;
  SampleStore(const SampleStore&) = delete;
  SampleStore& operator=(const SampleStore&) = delete;
  ~SampleStore();

  void add(const Sample& sample) {
    if (held_.size() >= budget_) spill();
    held_.push_back(sample);
    sorted_ = false;
  }

  // Visits all samples in the store's order, a block at a time. Not thread-safe.
  void for_each_block(const std::function<void(std::span<const Sample>)>& visit) const;

  template <class Visit>
  void for_each(Visit visit) const {
    for_each_block([&](std::span<const Sample> block) {
      for (const Sample& sample : block) visit(sample);
    });
  }

  // Lets `edit` change each sample, and drops those for which it returns false.
  void rewrite(const std::function<bool(Sample&)>& edit);

  [[nodiscard]] size_t size() const { return spilled_count_ + held_.size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }

 private:
  void sort_held() const;
  void spill();

  SampleOrder order_ = SampleOrder::as_added;
  size_t budget_ = SIZE_MAX;
  mutable PodVector<Sample> held_;
  mutable bool sorted_ = true;
  std::unique_ptr<SpillFile> spilled_;
  size_t spilled_count_ = 0;
};

}  // namespace profconv
