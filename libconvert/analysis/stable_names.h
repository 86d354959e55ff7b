// Names that stay the same from one run or build to the next, so that two profiles line up.
#pragma once

#include "libconvert/model/profile.h"

namespace profconv {

// Takes addresses, hashes and the serial numbers of generated classes out of a profile's functions
// and modules; lambdas have lost theirs in loading. Those that become equal merge.
void use_stable_names(Profile& profile);

}  // namespace profconv
