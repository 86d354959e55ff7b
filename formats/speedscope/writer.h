// Writes one sampled profile for each metric and thread.
#pragma once

#include "formats/common/format.h"

namespace profconv::speedscope {

// The samples must be in the order of their threads, then of their times.
void write(const Profile& profile, const WriteOptions& options, Output& output,
           Diagnostics& diagnostics);

}  // namespace profconv::speedscope
