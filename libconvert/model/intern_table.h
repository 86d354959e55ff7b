// Small structs, each stored once and known by its id. Id 0 is the default value.
#pragma once

#include <vector>

#include "libconvert/model/ids.h"
#include "libconvert/support/hash_index.h"

namespace profconv {

template <class Id, class Value>
class InternTable {
 public:
  InternTable() { intern(Value{}); }

  Id intern(const Value& value) {
    const uint32_t position = index_.find_or_add(hash_fields(value), values_.size(),
                                                 [&](uint32_t at) { return values_[at] == value; });
    if (position == values_.size()) values_.push_back(value);
    return id_at<Id>(position);
  }

  // By value, as the next `intern` may move the table.
  Value operator[](Id id) const { return values_[index_of(id)]; }
  [[nodiscard]] size_t size() const { return values_.size(); }

 private:
  std::vector<Value> values_;
  HashIndex index_;
};

}  // namespace profconv
