// `--min-width`.
#pragma once

#include "libconvert/model/profile.h"

namespace profconv {

// Ends each stack before its first frame that has less than `least_share` of its metric. The
// weight stays with the caller, or goes to `[narrow]` if there is none, so totals do not change.
void fold_narrow_frames(Profile& profile, double least_share);

}  // namespace profconv
