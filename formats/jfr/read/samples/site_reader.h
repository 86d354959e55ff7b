// A site is where an event happened: its thread, stack, state and class, as a batch's ids.
//
// A busy program has millions of events at a few hundred sites, so recent sites are cached by their
// pool keys, and most events cost one look-up.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "formats/jfr/read/samples/attribute_reader.h"
#include "formats/jfr/read/samples/event_plan.h"
#include "formats/jfr/read/samples/stack_reader.h"

namespace profconv::jfr {

// Which constant, if any, an event refers to that is missing from its chunk.
enum class MissingConstant : uint8_t { none, stack, name };

struct Site {
  struct Keys {
    const EventPlan* plan = nullptr;
    uint64_t thread = 0;
    uint64_t stack = 0;
    uint64_t state = 0;
    uint64_t leaf = 0;
    bool operator==(const Keys&) const = default;
  };

  Keys keys;
  EventPlan::Route route;
  // The rest is set only if `route` has a metric.
  AttributeReader::EventThread* thread = nullptr;
  StackId stack{};
  MissingConstant lack = MissingConstant::none;
  LabelId state_label{};
  LabelId class_label{};
  TagListId tags{};     // The spans that were open when it was last used,
  LabelSetId labels{};  // and all its labels with them.
};

class SiteReader {
 public:
  SiteReader(const Chunk& chunk, const Spans& spans, Batch& batch);

  static Site::Keys keys_of(const EventPlan& plan, const EventFields& fields) {
    return {&plan, fields[Role::thread], fields[Role::stack], fields[Role::state],
            fields[Role::leaf]};
  }

  // Prepares for these sites. Their cache misses then overlap, and their stacks are read together.
  void look_ahead(std::span<const Site::Keys> coming);

  // Valid until the next call. Throws `Damage`.
  Site& site(EventPlan& plan, const Site::Keys& keys) {
    Site& recent = slot_for(keys);
    if (recent.keys != keys) read(plan, keys, recent);
    return recent;
  }

  // The same for an event whose metric and labels a context gives.
  Site site_in_context(EventPlan& plan, const Site::Keys& keys);

  LabelSetId labels_at(Site& site, int64_t time_ns) {
    const TagListId tags =
        site.thread == nullptr ? TagListId::none : site.thread->spans.tags_at(time_ns);
    if (tags != site.tags) relabel(site, tags);
    return site.labels;
  }

  [[nodiscard]] AttributeReader& attributes() { return attributes_; }

 private:
  static constexpr unsigned recent_site_bits = 11;

  Site& slot_for(const Site::Keys& keys) {
    const uint64_t mixed = keys.stack + (keys.thread << 23U) + ((keys.leaf + keys.state) << 41U) +
                           keys.plan->type().index;
    return recent_[hash_step(0, mixed) * golden_ratio >> (64 - recent_site_bits)];
  }

  void read(EventPlan& plan, const Site::Keys& keys, Site& site);
  void locate(const EventPlan& plan, Site& site);
  void add_callee(const EventPlan& plan, Site& site);
  void add_class(const EventPlan& plan, Site& site);
  void relabel(Site& site, TagListId tags);
  const Type& checked(const EventPlan& plan, Role role);

  const Chunk& chunk_;
  Batch& batch_;
  AttributeReader attributes_;
  std::optional<StackReader> stacks_;
  std::array<const Type*, static_cast<size_t>(Role::none)> role_types_{};

  std::vector<Site> recent_;
  std::vector<uint64_t> stack_keys_;
};

}  // namespace profconv::jfr
