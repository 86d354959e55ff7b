// A sparse array indexed by id. It allocates only the pages that are used, as each of a reader's
// many tasks may touch just a few ids of a huge table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "libconvert/model/ids.h"
#include "libconvert/support/prefetch.h"

namespace profconv {

template <class Id, class Value>
class IdArray {
 public:
  // `Value{}` until it is set. The reference lasts until the next call.
  Value& operator[](Id id) {
    const size_t page = index_of(id) / page_size;
    if (page >= starts_.size() || starts_[page] == unused) [[unlikely]] {
      add_page(page);
    }
    return values_[starts_[page] + index_of(id) % page_size];
  }

 private:
  static constexpr uint32_t page_size = 128;
  static constexpr uint32_t unused = UINT32_MAX;

  [[gnu::noinline]] void add_page(size_t page) {
    if (page >= starts_.size()) starts_.resize(page + 1, unused);
    starts_[page] = static_cast<uint32_t>(values_.size());
    values_.resize(values_.size() + page_size);
  }

  std::vector<uint32_t> starts_;  // Of each page, in `values_`.
  std::vector<Value> values_;
};

// Remembers one result for each id.
template <class Id, class Value>
class IdCache {
 public:
  // The remembered value, or else that of `compute()`, which may use this cache too.
  template <class Compute>
  Value get(Id id, Compute compute) {
    if (const Entry& entry = entries_[id]; entry.known) return entry.value;
    const Value value = compute();
    entries_[id] = {value, true};
    return value;
  }

  [[nodiscard]] bool has(Id id) { return entries_[id].known; }
  void prefetch(Id id) { profconv::prefetch(&entries_[id]); }

 private:
  struct Entry {
    Value value{};
    bool known = false;
  };
  IdArray<Id, Entry> entries_;
};

}  // namespace profconv
