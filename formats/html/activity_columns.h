// What the page shows beside the samples: tracks, waits, the slowest requests and findings.
// viewer/core/activity.js is its inverse.
#pragma once

#include <vector>

#include "formats/html/page_column.h"
#include "formats/shared/format.h"

namespace profconv::html {

// None for a profile without activity or times, and for a comparison of two.
std::vector<PageColumn> activity_columns(const Profile& profile, const WriteOptions& options,
                                         size_t cell_count, const Diagnostics& diagnostics);

bool may_have_findings(const Profile& profile, const WriteOptions& options);

}  // namespace profconv::html
