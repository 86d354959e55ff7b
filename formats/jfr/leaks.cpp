#include "formats/jfr/leaks.h"

#include <tuple>

namespace profconv::jfr {

void Leaks::add_chunk(const Chunk& chunk) {
  for (const bool is_free : {false, true}) {
    chunk.for_each_of(chunk.metadata().find(is_free ? "profiler.Free" : "profiler.Malloc"),
                      [&](const Value& event) {
                        const auto address = static_cast<uint64_t>(event["address"].number());
                        const int64_t time_ns = chunk.clock().time_ns(
                            static_cast<uint64_t>(event["startTime"].number()));
                        const uint64_t file_offset = chunk.file_offset_of(event.cursor().at());
                        if (address != 0)
                          events_.push_back({address, time_ns, file_offset & INT64_MAX, is_free});
                      });
  }
}

void Leaks::merge(const Leaks& other) {
  events_.insert(events_.end(), other.events_.begin(), other.events_.end());
}

void Leaks::finish(TimeRange window, double tail) {
  std::vector<Event> events = std::move(events_);
  std::erase_if(events, [&](const Event& event) { return !window.contains(event.time_ns); });
  if (events.empty()) return;
  TimeRange range;
  for (const Event& event : events) range.extend({event.time_ns, event.time_ns});
  const double length_ns = static_cast<double>(range.end_ns) - static_cast<double>(range.start_ns);
  const int64_t latest_ns = range.end_ns - static_cast<int64_t>(tail * length_ns);

  // An address leaks if the last thing that happened to it was an allocation.
  const auto key = [](const Event& event) {
    return std::make_tuple(event.address, event.time_ns, uint64_t{event.file_offset});
  };
  std::sort(events.begin(), events.end(),
            [&](const Event& a, const Event& b) { return key(a) < key(b); });
  for (size_t i = 0; i < events.size(); ++i) {
    const bool is_last = i + 1 == events.size() || events[i + 1].address != events[i].address;
    if (is_last && events[i].is_free == 0 && events[i].time_ns <= latest_ns) {
      leaked_.push_back(events[i].file_offset);
    }
  }
  std::sort(leaked_.begin(), leaked_.end());
}

}  // namespace profconv::jfr
