// Typed ids, so that one table's index cannot be used in another. Ids are dense, and id 0 stands
// for "nothing" in every table but that of metrics.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace profconv {

enum class StringId : uint32_t { empty };
enum class FunctionId : uint32_t { none };
enum class FrameId : uint32_t { none };
enum class StackId : uint32_t { root };
enum class ThreadId : uint32_t { none };
enum class LabelId : uint32_t { none };
enum class LabelSetId : uint32_t { none };
enum class MetricId : uint32_t {};

template <class Id>
constexpr uint32_t index_of(Id id) {
  return static_cast<uint32_t>(id);
}

template <class Id>
constexpr Id id_at(size_t index) {
  return static_cast<Id>(index);
}

// Remembers one result for each id.
template <class Id, class Value>
class IdCache {
 public:
  // The remembered value, or else that of `compute()`, which may use this cache too.
  template <class Compute>
  Value get(Id id, Compute compute) {
    const size_t index = index_of(id);
    if (index < entries_.size() && entries_[index].known) return entries_[index].value;
    const Value value = compute();
    if (index >= entries_.size()) entries_.resize(index + 1);
    entries_[index] = {value, true};
    return value;
  }

 private:
  struct Entry {
    Value value{};
    bool known = false;
  };
  std::vector<Entry> entries_;
};

}  // namespace profconv
