// The ids of one table that are in use, in the order of first use, and what each is in another
// table. Listing them first lets one thread do the search and another the copying.
#pragma once

#include <span>
#include <vector>

#include "libconvert/model/ids.h"

namespace profconv {

template <class Id>
class FirstUses {
 public:
  explicit FirstUses(size_t table_size) : copies_(table_size, unused) {}

  void use(Id id) {
    Id& copy = copies_[index_of(id)];
    if (copy != unused) return;
    copy = Id{};
    order_.push_back(id);
  }

  // Calls `copy(id)`, which gives the id in the other table, for each in turn.
  template <class Copy>
  void copy_all(Copy copy) {
    for (const Id id : order_) copies_[index_of(id)] = copy(id);
  }
  [[nodiscard]] Id copy_of(Id id) const { return copies_[index_of(id)]; }

 private:
  static constexpr auto unused = id_at<Id>(UINT32_MAX);

  std::vector<Id> order_;
  std::vector<Id> copies_;
};

}  // namespace profconv
