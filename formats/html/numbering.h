// Dense numbers from 1 for the ids in use, so that whatever a filter took out is never written.
#pragma once

#include <cstdint>
#include <vector>

#include "libconvert/model/ids.h"

namespace profconv::html {

// Id 0 keeps the number 0.
template <class Id>
class Numbering {
 public:
  explicit Numbering(size_t id_count) : numbers_(id_count) {}

  // Calls `describe` if the id is new.
  template <class Describe>
  uint32_t of(Id id, Describe describe) {
    uint32_t& number = numbers_[index_of(id)];
    if (number == 0 && id != Id{}) {
      number = ++count_;
      describe();
    }
    return number;
  }

 private:
  std::vector<uint32_t> numbers_;
  uint32_t count_ = 0;
};

}  // namespace profconv::html
