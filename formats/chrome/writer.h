// Writes a flame chart for each thread and metric, and beside it the samples that it shows.
#pragma once

#include "formats/common/format.h"

namespace profconv::chrome {

// The samples must be in the order of their threads, then of their times.
void write(const Profile& profile, const WriteOptions& options, Output& output,
           Diagnostics& diagnostics);

}  // namespace profconv::chrome
