// What is kept of a trace's events so that they can be shown one by one. Only a query that has an
// `EventSink` pays for this.
//
//     event_marks (each block) -> event_log -> event_queue -> event_showing (in parallel)
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "formats/shared/json/json_reader.h"
#include "libconvert/activity/trace_types.h"
#include "libconvert/query/needs.h"

namespace profconv::chrome {

struct TraceEvent;

enum class MarkRole : uint8_t { whole, begin, end };

// One event of the file. All numbers are its block's at first, and then the whole trace's.
struct EventMark {
  int64_t time_ns = 0;
  int64_t duration_ns = 0;
  uint64_t scope = 0;  // A hash of what an async end must share with its beginning.
  uint64_t args_offset = 0;
  uint32_t args_size = 0;
  uint32_t kind = 0;
  uint32_t track = 0;
  MarkRole role = MarkRole::whole;
  bool pairs_in_file_order = false;
};

// The names of arguments, in order of first use.
class ArgNames {
 public:
  static constexpr size_t most = 256;

  void add(std::string_view name);
  void add(const ArgNames& more);
  [[nodiscard]] const std::vector<std::string>& all() const { return all_; }
  [[nodiscard]] bool is_cut() const { return is_cut_; }

 private:
  std::vector<std::string> all_;
  std::set<std::string, std::less<>> known_;
  bool is_cut_ = false;
};

// Events with one name, category and phase.
struct EventKind {
  std::string name{};
  std::string category{};
  char phase = '\0';
  bool is_standard = false;  // It is an episode or a counter.
  ArgNames args{};

  [[nodiscard]] TraceShape shape() const;
};

// An activity uses the arguments of few events, and most of the others not even as a count.
inline bool serves_activity(const Needs& needs) {
  return needs.detail.activity != ActivityDetail::none && !needs.events.skips_samples;
}
inline bool wants_only_standard_events(const Needs& needs) {
  return serves_activity(needs) && needs.detail.activity != ActivityDetail::with_event_counts;
}

// The marks of one block.
class EventMarks {
 public:
  struct Track {
    std::string_view pid{};
    std::string_view tid{};
    TimeRange range{};
  };

  // `event` came from `json`. `args_json` is free for use.
  void add(const TraceEvent& event, const Needs& needs, const JsonReader& json,
           JsonReader& args_json);

  std::vector<EventMark> marks;  // In the order of the file.
  std::vector<EventKind> kinds;
  std::vector<Track> tracks;
  std::string args;
  uint64_t endless_count = 0;  // X events without a duration.

 private:
  uint32_t kind_of(const TraceEvent& event);
  uint32_t track_of(const TraceEvent& event);

  HashIndex kind_index_;
  std::map<std::pair<std::string_view, std::string_view>, uint32_t> track_positions_;
  uint32_t last_track_ = 0;
};

}  // namespace profconv::chrome
