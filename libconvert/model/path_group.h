// Interns several paths of a prefix tree at once, which is faster than one by one.
//
// In a large tree, each fork on a path costs two cache misses, one after the other. Following many
// paths in step lets their misses overlap. The ids are the same as if each path were interned in
// turn.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "libconvert/model/prefix_tree.h"

namespace profconv {

template <class Id, class Item>
class PathGroup {
 public:
  // Adds a path of `length` items below `start`, and gives the place for those items. The caller
  // must fill it in before the next call, or else through `items`.
  Item* add(Id start, size_t length) {
    const size_t used = items_.size();
    if (used + length > items_.capacity()) items_.reserve(2 * (used + length));
    items_.resize(used + length);
    walks_.push_back({start, start, used, used + length});
    return items_.data() + used;
  }

  // Of all paths, one after the other.
  std::span<Item> items() { return items_; }

  // Calls `done(number, id)` for each path, in order, and empties the group.
  template <class Done>
  void intern(PrefixTree<Id, Item>& tree, Done done) {
    follow_known_parts(tree);
    for (size_t number = 0; number < walks_.size(); ++number) {
      Walk walk = walks_[number];
      for (; walk.next < walk.end; ++walk.next) walk.at = tree.intern(walk.at, items_[walk.next]);
      done(number, walk.at);
    }
    clear();
  }

  // The same without adding to the tree: `done(number, id, found)` is told that the path's first
  // `found` items lead to `id`. Rarely, the tree has more of the path than that.
  template <class Done>
  void find(const PrefixTree<Id, Item>& tree, Done done) {
    follow_known_parts(tree);
    size_t first = 0;
    for (size_t number = 0; number < walks_.size(); first = walks_[number++].end)
      done(number, walks_[number].at, walks_[number].next - first);
    clear();
  }

  void clear() {
    walks_.clear();
    items_.resize(0);
  }

 private:
  struct Walk {
    Id at;
    Id guess;  // Where its next item probably leads.
    size_t next;
    size_t end;
  };

  // Follows each path as far as the tree already has it. Each round takes every path past one fork.
  void follow_known_parts(const PrefixTree<Id, Item>& tree) {
    active_.clear();
    for (Walk& walk : walks_) {
      walk.guess = id_at<Id>(index_of(walk.at) + 1);
      tree.prefetch_run(walk.guess);
      if (walk.next < walk.end) active_.push_back(&walk);
    }
    while (!active_.empty()) {
      keep_active_if([&](Walk& walk) {
        const Item* next = items_.data() + walk.next;
        const size_t passed = tree.follow_run(walk.at, walk.guess, next, walk.end - walk.next);
        walk.next += passed;
        if (walk.next == walk.end) return false;
        tree.prefetch_fork(walk.at, next[passed]);
        return true;
      });
      keep_active_if([&](Walk& walk) {
        const Id tried = std::exchange(walk.guess, tree.guess_fork(walk.at, items_[walk.next]));
        tree.prefetch_run(walk.guess);
        return walk.guess != Id{} && walk.guess != tried;
      });
    }
  }

  template <class Step>
  void keep_active_if(Step step) {
    size_t kept = 0;
    for (Walk* walk : active_) {
      active_[kept] = walk;
      kept += step(*walk) ? 1 : 0;
    }
    active_.resize(kept);
  }

  PodVector<Item> items_;
  std::vector<Walk> walks_;
  std::vector<Walk*> active_;
};

}  // namespace profconv
