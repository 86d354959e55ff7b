// Which native allocations were never freed. A free may be in any later chunk and on any thread,
// so all are matched before any sample is read, and before any filter could hide one.
#pragma once

#include <algorithm>
#include <vector>

#include "formats/jfr/chunk.h"

namespace profconv::jfr {

class Leaks {
 public:
  void add_chunk(const Chunk& chunk);
  void merge(const Leaks& other);
  // Call once, after the last chunk. Only the events in `window` count, and the last `tail` of
  // their time is too young to tell.
  void finish(TimeRange window, double tail);

  // Whether the allocation whose fields start at this byte of the file is one.
  [[nodiscard]] bool contains(uint64_t file_offset) const {
    return std::binary_search(leaked_.begin(), leaked_.end(), file_offset);
  }

 private:
  struct Event {
    uint64_t address;
    int64_t time_ns;
    uint64_t file_offset : 63;
    uint64_t is_free : 1;
  };

  std::vector<Event> events_;
  std::vector<uint64_t> leaked_;
};

}  // namespace profconv::jfr
