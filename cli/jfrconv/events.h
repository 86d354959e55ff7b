// The samples that jfrconv's event flags mean.
#pragma once

#include "cli/jfrconv/arguments.h"
#include "formats/convert.h"

namespace profconv::cli::jfrconv {

// A profile with one metric, one weight and raw names. `detail` is that of the output format.
Profile load_events(const std::vector<std::string>& paths, const Arguments& arguments,
                    const Detail& detail, Diagnostics& diagnostics);

}  // namespace profconv::cli::jfrconv
