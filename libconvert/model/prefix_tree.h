// Sequences, kept as a tree so that common beginnings are stored once. Id 0 is the empty one.
//
// A parent's id is always lower than its child's, so one forward loop can compute anything that a
// sequence inherits. Ids never change. Not thread-safe.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "libconvert/model/ids.h"
#include "libconvert/support/hash_index.h"
#include "libconvert/support/limits.h"
#include "libconvert/support/pod_vector.h"
#include "libconvert/support/prefetch.h"

namespace profconv {

template <class Id, class Item>
class PrefixTree {
 public:
  PrefixTree() { nodes_.push_back({}); }

  // The sequence `parent` followed by `item`, added if it is new.
  //
  // The new part of a sequence is appended in one go, so most nodes are stored right after their
  // parent and are found there. Only the nodes where paths fork go into the hash table.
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

  // Adds a chain below the newest sequence. That has no children, so nothing is looked for, and the
  // chain's ids follow its id.
  void extend_newest(std::span<const Item> items) {
    const size_t first = nodes_.size();
    const size_t end = first + items.size();
    if (end > max_table_entries) throw_table_is_full();
    if (end > nodes_.capacity()) nodes_.reserve(2 * end);
    nodes_.resize(end);
    for (size_t at = first; at < end; ++at) nodes_[at] = {id_at<Id>(at - 1), items[at - first]};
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

  // The rest are the steps of `intern`, for `PathGroup`, which interleaves them for many paths.

  // Matches `items` against the nodes that are stored in a row from `child` on, where `child` must
  // be a child of `at`. Moves `at` to the last match, and gives the number of matches.
  size_t follow_run(Id& at, Id child, const Item* items, size_t count) const {
    const size_t start = index_of(child);
    count = std::min(count, nodes_.size() - start);
    Id last = at;
    size_t passed = 0;
    for (; passed < count && nodes_[start + passed] == Node{last, items[passed]}; ++passed) {
      last = id_at<Id>(start + passed);
    }
    at = last;
    return passed;
  }
  // The child of `parent` for `item` among the forks, judged by hash alone, so it may be wrong. Id
  // 0 if there is none.
  [[nodiscard]] Id guess_fork(Id parent, Item item) const {
    const uint32_t position =
        forks_.find(hash_fields(Node{parent, item}), [](uint32_t) { return true; });
    return position == HashIndex::absent ? Id{} : id_at<Id>(position);
  }
  void prefetch_fork(Id parent, Item item) const {
    forks_.prefetch(hash_fields(Node{parent, item}));
  }
  void prefetch_run(Id first) const {
    prefetch(first);
    prefetch(id_at<Id>(std::min<size_t>(index_of(first) + 7, size())));
  }
  void prefetch(Id id) const { profconv::prefetch(nodes_.data() + index_of(id)); }

 private:
  struct Node {
    Id parent{};
    Item item{};
    // `memcmp` compiles to a single comparison of one word.
    bool operator==(const Node& other) const {
      return std::memcmp(this, &other, sizeof(Node)) == 0;
    }
  };

  PodVector<Node> nodes_;
  HashIndex forks_;
};

}  // namespace profconv
