// Sequences, kept as a tree so that common beginnings are stored once. Id 0 is the empty one.
//
// A parent's id is always lower than its child's, so one forward loop can compute anything that a
// sequence inherits. Ids never change. Not thread-safe.
#pragma once

#include <algorithm>
#include <vector>

#include "libconvert/model/ids.h"
#include "libconvert/support/hash_index.h"
#include "libconvert/support/limits.h"
#include "libconvert/support/pod_vector.h"

namespace profconv {

template <class Id, class Item>
class PrefixTree {
 public:
  PrefixTree() { nodes_.push_back({}); }

  // The sequence `parent` followed by `item`, added if it is new.
  //
  // The new part of a sequence is appended in one run, so most nodes directly follow their parent.
  // Those are found by looking next door; only the nodes where paths fork are hashed.
  Id intern(Id parent, Item item) {
    const Node node{parent, item};
    const size_t next_door = size_t{index_of(parent)} + 1;
    size_t position = next_door;
    if (next_door < nodes_.size()) {
      if (nodes_[next_door] == node) return id_at<Id>(next_door);
      position = forks_.find_or_add(hash_fields(node), nodes_.size(),
                                    [&](uint32_t at) { return nodes_[at] == node; });
    }
    if (position == nodes_.size()) {
      if (position == max_table_entries) throw_table_is_full();
      nodes_.push_back(node);
    }
    return id_at<Id>(position);
  }

  // `parent` followed by all of those items.
  template <class Iterator>
  Id intern_all(Id parent, Iterator first, Iterator last) {
    while (first != last) {
      // Held in locals, a run that is there already takes a few instructions an item.
      const Node* const nodes = nodes_.data();
      const size_t size = nodes_.size();
      for (size_t at = size_t{index_of(parent)} + 1;
           at < size && first != last && nodes[at] == Node{parent, *first}; ++first) {
        parent = id_at<Id>(at++);
      }
      if (first != last) parent = intern(parent, *first++);
    }
    return parent;
  }

  [[nodiscard]] Id parent_of(Id id) const { return nodes_[index_of(id)].parent; }
  [[nodiscard]] Item last_of(Id id) const { return nodes_[index_of(id)].item; }
  [[nodiscard]] size_t size() const { return nodes_.size(); }

  // The whole sequence, first item first: for a stack, callers before callees.
  [[nodiscard]] std::vector<Item> items_of(Id id) const {
    std::vector<Item> items;
    for (; id != Id{}; id = parent_of(id)) items.push_back(last_of(id));
    std::reverse(items.begin(), items.end());
    return items;
  }

 private:
  struct Node {
    Id parent{};
    Item item{};
    bool operator==(const Node&) const = default;
  };

  PodVector<Node> nodes_;
  HashIndex forks_;
};

}  // namespace profconv
