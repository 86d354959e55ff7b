// The one place where conversion uses threads.
#pragma once

#include <cstddef>
#include <functional>

namespace profconv {

using Finish = std::function<void()>;
using Work = std::function<Finish()>;

// Asks `next` for work until it gives none, and does that work on up to `jobs` threads, the
// caller's among them. `next` runs on one thread at a time. So does each `Finish`, in the order in
// which its work was given out, so the result is the same for any `jobs`. At most twice `jobs`
// pieces are unfinished at once. Of several exceptions, the first in that order is thrown.
//
// While `is_full()`, which any thread may call, no more than four pieces are unfinished.
void run_in_order(unsigned jobs, const std::function<Work()>& next,
                  const std::function<bool()>& is_full = nullptr);

// The same for `count` pieces that are known in advance. A piece may give an empty `Finish`.
void run_in_order(unsigned jobs, size_t count, const std::function<Finish(size_t)>& work);

// The number of processors that this process may use.
unsigned available_jobs();

}  // namespace profconv
