// Names that stay the same from one run or build to the next, so that two profiles line up.
#pragma once

#include <string>

#include "libconvert/model/profile.h"

namespace profconv {

// Takes out addresses, hashes and the serial numbers of generated classes. Lambdas have lost theirs
// in loading.
std::string stable_name(std::string name);

// Renames a profile's functions and modules. Those that become equal merge.
void use_stable_names(Profile& profile);

}  // namespace profconv
