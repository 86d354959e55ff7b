// What the page knows besides its columns. The type `Header` in core/decode.js describes it.
#pragma once

#include <string>

#include "formats/common/format.h"
#include "formats/html/encoder.h"

namespace profconv::html {

std::string header_json(const Profile& profile, const WriteOptions& options, const Counts& counts);

}  // namespace profconv::html
