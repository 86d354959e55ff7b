// Wall time: looks at every thread through /proc, and copies the stacks of the blocked ones.
// It sends no signal, since one would cut short a `poll` or a `sleep`.
#pragma once

#include <map>
#include <string>

#include "sampler/options.h"
#include "sampler/sources/source.h"

namespace profconv::sampler {

class WallSource : public Source {
 public:
  // Throws if we may not read the process's memory. It must come after a source that reports forks.
  WallSource(int pid, const RecordOptions& options);

  void drain(std::vector<Event>& events) override;
  [[nodiscard]] int64_t patience_ns() const override { return interval_ns_; }

 private:
  struct Watched {
    int64_t seen_ns = 0;
    std::string name{};
    std::string schedule{};  // Changes whenever the thread has run.
  };
  using Threads = std::map<int, Watched>;

  void look_at(int pid, int tid, Watched& thread, std::vector<Event>& events);
  std::optional<StackCopy> copy_stack(int pid, int tid);

  int64_t interval_ns_;
  int64_t last_round_ns_ = 0;
  int64_t next_round_ns_ = 0;
  std::map<int, Threads> processes_;
  std::string buffer_;
};

}  // namespace profconv::sampler
