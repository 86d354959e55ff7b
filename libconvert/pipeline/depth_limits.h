// Enforces the limits on the depth of stacks and the size of label sets. A tree stores deep stacks
// cheaply, but writing each of them out in full can take quadratic time and space.
#pragma once

#include "libconvert/model/profile.h"

namespace profconv {

// `deepest_stack` is the most frames in one stack. With `whole_stacks`, also limits the frames of
// all stacks in use together.
void check_depths(const Profile& profile, size_t deepest_stack, bool whole_stacks);

}  // namespace profconv
