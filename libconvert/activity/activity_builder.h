// Reduces the events of all inputs to an `Activity` as they stream by.
#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <unordered_map>

#include "libconvert/activity/episode_store.h"
#include "libconvert/query/needs.h"
#include "libconvert/query/sample_filter.h"

namespace profconv {

class ActivityBuilder {
 public:
  // Both must outlive this.
  ActivityBuilder(const Needs& needs, const ThreadFilter& threads)
      : needs_(needs), threads_(threads) {}

  // Any thread may call this.
  std::unique_ptr<EventSink> make_sink(const EventOrigin& origin);
  Activity take();

 private:
  class Sink;

  Counter& counter(const Counter& like);

  const Needs& needs_;
  const ThreadFilter& threads_;
  Activity activity_;
  EpisodeStore episodes_;
  std::unordered_map<std::string, EventCount> event_counts_;  // A trace may have a million types.
  std::map<ProcessKey, uint32_t> processes_;
  std::map<std::tuple<uint32_t, CounterKind, std::string>, Counter> counters_;
};

}  // namespace profconv
