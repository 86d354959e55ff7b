// Copies entries from one set of tables to another as they are first asked for, and gives their
// ids there. Whatever is never asked for is not copied.
#pragma once

#include <vector>

#include "libconvert/model/id_cache.h"
#include "libconvert/model/tables.h"

namespace profconv {

// Copies paths from one prefix tree to another. `map_item` translates an item, and may be called
// for any item on the path.
template <class Id, class Item>
class TreeMap {
 public:
  template <class MapItem>
  Id map(const PrefixTree<Id, Item>& from, PrefixTree<Id, Item>& to, Id id, MapItem map_item) {
    // Only the empty sequence maps to id 0, so 0 can also mean "not yet".
    for (; id != Id{} && mapped_[id] == Id{}; id = from.parent_of(id)) path_.push_back(id);
    Id result = mapped_[id];
    for (; !path_.empty(); path_.pop_back()) {
      result = to.intern(result, map_item(from.last_of(path_.back())));
      mapped_[path_.back()] = result;
    }
    return result;
  }

 private:
  IdArray<Id, Id> mapped_;
  std::vector<Id> path_;
};

class TableMap {
 public:
  // Both must outlive the map. `from` may go on growing.
  TableMap(const Tables& from, Tables& to) : from_(from), to_(to) {}

  StringId string(StringId id);
  FunctionId function(FunctionId id);
  FrameId frame(FrameId id) {
    return frames_.get(id, [&] { return copy_frame(id); });
  }
  StackId stack(StackId id);

  ThreadId thread(ThreadId id) {
    return threads_.get(id, [&] { return copy_thread(id); });
  }
  LabelSetId labels(LabelSetId id);

 private:
  AddressId copy_address(AddressId id);
  FrameId copy_frame(FrameId id);
  ThreadId copy_thread(ThreadId id);

  const Tables& from_;
  Tables& to_;
  IdCache<StringId, StringId> strings_;
  IdCache<FunctionId, FunctionId> functions_;
  IdCache<FrameId, FrameId> frames_;
  IdCache<ThreadId, ThreadId> threads_;
  TreeMap<StackId, FrameId> stacks_;
  TreeMap<LabelSetId, LabelId> label_sets_;
};

}  // namespace profconv
