// The marks of all blocks, and the types of their events.
#pragma once

#include <tuple>
#include <unordered_map>

#include "formats/chrome/read/event_marks.h"
#include "formats/shared/spool.h"
#include "libconvert/support/diagnostics.h"

namespace profconv::chrome {

class EventLog {
 public:
  // An `EventKind`, once the trace is read.
  struct Kind {
    uint32_t type = 0;
    std::string category{};
    char phase = '\0';
  };
  struct Type {
    EventType described{};
    TraceShape shape{};
    bool is_standard = false;
    bool is_written = false;  // By profconv.
    bool is_nameless = false;
    ArgNames args{};
  };

  // `track_positions` gives the trace's number for each track of the block, or nothing to leave its
  // events out.
  void add(EventMarks& block, const std::vector<std::optional<uint32_t>>& track_positions,
           Spool& spool);
  void finish(Diagnostics& diagnostics);

  SortedRuns<EventMark> runs;
  std::vector<Kind> kinds;
  std::vector<Type> types;
  uint64_t endless_count = 0;

 private:
  uint32_t add_kind(const EventKind& kind);
  bool join_in_file_order(EventMark& mark);

  // A name, a category, and a phase or a shape.
  template <class Third>
  using Key = std::tuple<std::string, std::string, Third>;
  struct KeyHash {
    template <class Third>
    size_t operator()(const Key<Third>& key) const {
      const auto& [name, category, third] = key;
      return hash_step(hash_text(name) * 3, hash_text(category) + static_cast<uint64_t>(third));
    }
  };

  std::unordered_map<Key<char>, uint32_t, KeyHash> kind_positions_;
  std::unordered_map<Key<TraceShape>, uint32_t, KeyHash> type_positions_;
  std::map<uint32_t, std::vector<EventMark>> open_in_file_order_;  // By track.
};

}  // namespace profconv::chrome
