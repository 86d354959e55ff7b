// The one place where conversion uses threads.
#pragma once

#include <cstddef>
#include <functional>

namespace profconv {

using Finish = std::function<void()>;
using Work = std::function<Finish()>;

// Runs work in parallel and finishes it in order, so that the result is the same for any `jobs`.
//
// `next` gives out pieces of `Work`, then an empty one. They run on up to `jobs` threads, including
// the caller's, and each returns a `Finish`. `next` runs on one thread at a time. So do the
// `Finish` steps, in the order in which their work was given out. If several steps throw, the first
// exception in that order is rethrown.
//
// At most twice `jobs` pieces are unfinished at once, and at most four while `is_full()` is true.
// Any thread may call `is_full`.
void run_in_order(unsigned jobs, const std::function<Work()>& next,
                  const std::function<bool()>& is_full = nullptr);

// The same for `count` pieces that are known in advance. A piece may give an empty `Finish`.
void run_in_order(unsigned jobs, size_t count, const std::function<Finish(size_t)>& work);

// Calls `work(part)` for `count` independent parts, and returns when all are done. Within a step of
// `run_in_order`, the threads that have no piece to take do some of them. So a step that holds up
// the others gets their help. If several parts throw, the first one's exception is rethrown.
void share_with_idle_threads(size_t count, const std::function<void(size_t)>& work);
// The same for `count` items, which `work(begin, end)` takes a slice at a time.
void share_in_slices(size_t count, size_t slice_size,
                     const std::function<void(size_t, size_t)>& work);

// The number of processors that this process may use.
unsigned available_jobs();

}  // namespace profconv
