// The layout of the kernel's records: how we ask for it, and how we read it.
#pragma once

#include <linux/perf_event.h>

#include <string_view>
#include <unordered_map>

#include "sampler/sources/source.h"

namespace profconv::sampler {

// Reports mappings, names and forks, and counts nothing.
perf_event_attr tracking_attributes();
// Takes samples, once it has a type and a period. Without `stack_bytes`, only of the kernel's
// stack.
perf_event_attr sampling_attributes(unsigned stack_bytes);

class RecordDecoder {
 public:
  // Samples of the perf event `id` are like `model`, but for their stack and any varying count.
  void add(uint64_t id, const perf_event_attr& attributes, const Hit& model);

  void decode(std::string_view record, std::vector<Event>& events);
  [[nodiscard]] Loss losses() const { return losses_; }

 private:
  struct Sampled {
    uint64_t fields;
    Hit model;
  };

  void decode_sample(std::string_view record, std::vector<Event>& events) const;

  std::unordered_map<uint64_t, Sampled> sampled_;
  Loss losses_;
};

}  // namespace profconv::sampler
