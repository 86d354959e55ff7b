// Names that stay the same from one run or build to the next, so that two profiles line up.
#pragma once

#include <string>

#include "libconvert/model/profile.h"

namespace profconv {

// Takes out addresses, hashes and the serial numbers of generated classes.
std::string stable_name(std::string name);

// Renames the functions of a profile with `NameDetail::labels`. Those that become equal merge.
void use_stable_names(Profile& profile);

}  // namespace profconv
