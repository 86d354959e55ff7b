// Small structs, each stored once and known by its id. Id 0 is the default value.
#pragma once

#include <optional>
#include <vector>

#include "libconvert/model/ids.h"
#include "libconvert/support/hash_index.h"

namespace profconv {

template <class Id, class Value>
class InternTable {
 public:
  InternTable() { intern(Value{}); }

  Id intern(const Value& value) {
    // A shortcut past the hash table. Most names belong to one function, and most functions to one
    // frame, so the first value with each `leading_id` is found through a plain array. Ids are
    // given out in order of use, so that array stays in the processor's cache.
    if constexpr (requires { value.leading_id(); }) {
      const size_t lead = index_of(value.leading_id());
      if (lead >= first_by_lead_.size()) first_by_lead_.resize(lead * 2 + 1, HashIndex::absent);
      uint32_t& first = first_by_lead_[lead];
      if (first == HashIndex::absent) {
        first = static_cast<uint32_t>(values_.size());
        values_.push_back(value);
      }
      if (values_[first] == value) return id_at<Id>(first);
    }
    const uint32_t position = index_.find_or_add(hash_fields(value), values_.size(),
                                                 [&](uint32_t at) { return values_[at] == value; });
    if (position == values_.size()) values_.push_back(value);
    return id_at<Id>(position);
  }

  // Adds the value without looking for it, so it may then have two ids.
  Id append(const Value& value) {
    values_.push_back(value);
    return id_at<Id>(values_.size() - 1);
  }

  [[nodiscard]] std::optional<Id> find(const Value& value) const {
    if (const size_t first = first_like(value); values_[first] == value) return id_at<Id>(first);
    const uint32_t position =
        index_.find(hash_fields(value), [&](uint32_t at) { return values_[at] == value; });
    return position == HashIndex::absent ? std::nullopt : std::optional(id_at<Id>(position));
  }
  // A hint that `find` is coming.
  void prefetch(const Value& value) const {
    profconv::prefetch(&values_[first_like(value)]);
    profconv::prefetch(&values_[index_.guess(hash_fields(value), size() - 1)]);
  }

  // By value, as the next `intern` may move the table.
  Value operator[](Id id) const { return values_[index_of(id)]; }
  [[nodiscard]] size_t size() const { return values_.size(); }

 private:
  // The position of the first value with the same `leading_id`; any position if there is none.
  [[nodiscard]] size_t first_like(const Value& value) const {
    const size_t lead = std::min<size_t>(index_of(value.leading_id()), first_by_lead_.size() - 1);
    return std::min<size_t>(first_by_lead_[lead], size() - 1);
  }

  std::vector<Value> values_;
  std::vector<uint32_t> first_by_lead_;
  HashIndex index_;  // For the values that `first_by_lead_` does not find.
};

}  // namespace profconv
