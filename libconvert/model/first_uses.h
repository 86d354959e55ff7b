// The ids of one table that are in use, in the order of first use, and what each is in another
// table. Listing them first lets one thread do the search and another the copying.
#pragma once

#include <span>
#include <vector>

#include "libconvert/model/ids.h"
#include "libconvert/support/ordered_work.h"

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

  [[nodiscard]] std::span<const Id> in_order() const { return order_; }

  // Calls `copy(id)`, which gives the id in the other table, for each in turn.
  template <class Copy>
  void copy_all(Copy copy) {
    for (const Id id : order_) copies_[index_of(id)] = copy(id);
  }
  // The same for many ids, where `copy(id)` would be `to.intern(value_of(id))`. Idle threads help
  // to find the values that `to` has already.
  template <class Table, class ValueOf>
  void copy_all_into(Table& to, ValueOf value_of) {
    constexpr size_t ids_per_slice = 1024;
    share_in_slices(order_.size(), ids_per_slice, [&](size_t begin, size_t end) {
      const std::span<const Id> slice = in_order().subspan(begin, end - begin);
      for (const Id id : slice) to.prefetch(value_of(id));
      for (const Id id : slice) copies_[index_of(id)] = to.find(value_of(id)).value_or(unused);
    });
    copy_all([&](Id id) { return copy_of(id) != unused ? copy_of(id) : to.intern(value_of(id)); });
  }

  [[nodiscard]] Id copy_of(Id id) const { return copies_[index_of(id)]; }

 private:
  static constexpr auto unused = id_at<Id>(UINT32_MAX);

  std::vector<Id> order_;
  std::vector<Id> copies_;
};

}  // namespace profconv
