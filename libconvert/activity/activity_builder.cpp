#include "libconvert/activity/activity_builder.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "libconvert/activity/episode_reading.h"
#include "libconvert/model/table_map.h"

namespace profconv {
namespace {

constexpr size_t most_readings = 40'000;

// Of each four readings, keeps the lowest and the highest. The first and the last stay too.
void thin(std::vector<Counter::Reading>& readings) {
  std::ranges::stable_sort(readings, {}, &Counter::Reading::time_ns);
  size_t kept = 1;
  size_t next = 1;
  for (; next + 4 < readings.size(); next += 4) {
    const auto* four = readings.data() + next;
    const auto [low, high] =
        std::ranges::minmax_element(four, four + 4, {}, &Counter::Reading::value);
    const Counter::Reading earlier = *std::min(low, high);
    const Counter::Reading later = *std::max(low, high);
    readings[kept++] = earlier;
    readings[kept++] = later;
  }
  readings.erase(readings.begin() + static_cast<ptrdiff_t>(kept),
                 readings.begin() + static_cast<ptrdiff_t>(next));
}

}  // namespace

class ActivityBuilder::Sink : public EventSink {
 public:
  Sink(ActivityBuilder& builder, const EventOrigin& origin)
      : builder_(builder), origin_(origin), window_(builder.needs_.window) {}

  bool wants(const EventType& type) override {
    TypeState& state = types_[&type];
    state = {.name = type.name,
             .meaning = meaning_of_type(type),
             .seen = {.has_duration = type.has_duration}};
    if (state.meaning.episode && is_unused(state.meaning.episode->kind)) state.meaning.episode = {};
    for (const CounterMeaning& counter : state.meaning.counters)
      state.counters.push_back({.kind = counter.kind, .name = name_of(counter)});
    return counts_events() || !state.meaning.empty();
  }

  void add(Event& event) override {
    TypeState& state = types_[event.type];
    const int64_t end_ns = event.time_ns + event.duration_ns;
    range_.extend({end_ns, end_ns});
    for (const FactMeaning& fact : state.meaning.facts) read_fact(fact, event);
    if (state.meaning.episode && overlaps_window(event)) {
      const auto episode = read_episode(*state.meaning.episode, event, origin_.tables);
      if (episode) episodes_.push_back(*episode);
    }
    if (!window_.contains(event.time_ns)) return;
    for (size_t i = 0; i < state.counters.size(); ++i)
      read_counter(state.meaning.counters[i], event, state.counters[i]);
    if (counts_events() && (!builder_.threads_.is_set() || is_selected(event.thread())))
      ++state.seen.count;
  }

  void finish() override {
    Activity& activity = builder_.activity_;
    const auto next_process = static_cast<uint32_t>(builder_.processes_.size());
    const uint32_t process =
        builder_.processes_.try_emplace(origin_.process, next_process).first->second;
    if (process == next_process) activity.each_process.push_back({origin_.process.first_input});
    activity.each_process[process].range.extend(range_);
    activity.each_process[process].facts.insert(facts_.begin(), facts_.end());
    activity.facts.merge(facts_);
    for (auto& [type, state] : types_) finish_type(state, process);

    TableMap map(origin_.tables, activity.tables);
    for (Episode episode : episodes_) {
      const bool is_of_all =
          stops_all_threads(episode.kind) || episode.kind == EpisodeKind::gc_cycle;
      if (!is_of_all && !is_selected(episode.thread)) continue;
      episode.process = process;
      for (StringId* text : {&episode.type, &episode.subject, &episode.detail})
        *text = map.string(*text);
      episode.stack = map.stack(episode.stack);
      episode.thread = map.thread(episode.thread);
      episode.other_thread = map.thread(episode.other_thread);
      builder_.episodes_.add(episode);
    }
  }

  [[nodiscard]] bool holds_stacks() const override { return !episodes_.empty(); }

 private:
  struct TypeState {
    std::string name{};
    TypeMeaning meaning{};
    std::vector<Counter> counters{};  // One for each of the meaning's.
    EventCount seen{};
  };

  static bool stops_all_threads(EpisodeKind kind) {
    return kind == EpisodeKind::gc_pause || kind == EpisodeKind::safepoint;
  }

  [[nodiscard]] bool is_unused(EpisodeKind kind) const {
    const Needs& needs = builder_.needs_;
    return needs.detail.activity == ActivityDetail::for_page && !needs.metric.empty() &&
           (kind == EpisodeKind::exception || kind == EpisodeKind::old_object);
  }

  [[nodiscard]] bool counts_events() const {
    return builder_.needs_.detail.activity == ActivityDetail::with_event_counts;
  }

  [[nodiscard]] bool overlaps_window(const Event& event) const {
    return window_.contains(event.time_ns) ||
           (event.time_ns < window_.start_ns &&
            event.time_ns + event.duration_ns > window_.start_ns);
  }

  bool is_selected(ThreadId thread) {
    const ThreadFilter& filter = builder_.threads_;
    return !filter.is_set() ||
           selected_.get(thread, [&] { return filter.keeps(origin_.tables, thread); });
  }

  void read_fact(const FactMeaning& fact, Event& event) {
    FieldValue value = event.field(fact.field);
    // The JDK writes -1 for "no limit", and N/A for a collector that it does not have.
    const bool is_known = value.kind == FieldValue::Kind::text
                              ? !value.text.empty() && value.text != "N/A"
                              : value.to_number() > 0;
    if (is_known) facts_.emplace(fact.name, std::move(value));
  }

  static std::string name_of(const CounterMeaning& counter) {
    if (!counter.name.empty()) return std::string(counter.name);
    return std::string(counter.type).append(" ").append(counter.field);
  }

  static void read_counter(const CounterMeaning& meaning, Event& event, Counter& counter) {
    if (!meaning.when.empty() && event.field("when").text != meaning.when) return;
    const FieldValue value = event.field(meaning.field);
    double number = value.to_number();
    if (!meaning.added_field.empty()) number += event.field(meaning.added_field).to_number();
    if (value.is_null() || !std::isfinite(number)) return;
    counter.unit = meaning.kind == CounterKind::heap_after_gc ? FieldUnit::size_bytes : value.unit;
    counter.readings.push_back({event.time_ns + event.duration_ns, number});
  }

  void finish_type(TypeState& state, uint32_t process) {
    Activity& activity = builder_.activity_;
    if (state.meaning.episode) activity.recorded_episodes.insert(state.meaning.episode->kind);
    for (Counter& part : state.counters) {
      activity.recorded_counters.insert(part.kind);
      if (part.readings.empty()) continue;
      part.process = process;
      std::vector<Counter::Reading>& readings = builder_.counter(part).readings;
      for (const Counter::Reading& reading : part.readings) {
        readings.push_back(reading);
        if (readings.size() == most_readings) thin(readings);
      }
    }
    if (state.seen.count == 0) return;
    EventCount& total = builder_.event_counts_[state.name];
    total = {total.count + state.seen.count, state.seen.has_duration};
  }

  ActivityBuilder& builder_;
  const EventOrigin origin_;
  const TimeRange window_;
  std::unordered_map<const EventType*, TypeState> types_;
  TimeRange range_;
  std::deque<Episode> episodes_;
  std::map<std::string, FieldValue> facts_;
  IdCache<ThreadId, bool> selected_;
};

std::unique_ptr<EventSink> ActivityBuilder::make_sink(const EventOrigin& origin) {
  return std::make_unique<Sink>(*this, origin);
}

Counter& ActivityBuilder::counter(const Counter& like) {
  const Counter empty{like.kind, like.name, like.unit, like.process};
  return counters_.try_emplace({like.process, like.kind, like.name}, empty).first->second;
}

Activity ActivityBuilder::take() {
  activity_.episodes = episodes_.take();
  activity_.event_counts.insert(event_counts_.begin(), event_counts_.end());
  activity_.processes = static_cast<uint32_t>(processes_.size());
  for (auto& [key, counter] : counters_) {
    std::ranges::stable_sort(counter.readings, {}, &Counter::Reading::time_ns);
    activity_.counters.push_back(std::move(counter));
  }
  return std::move(activity_);
}

}  // namespace profconv
