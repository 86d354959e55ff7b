// Reads collapsed stacks: `main;load 3`, or `main;load 3 5` for before and after.
#pragma once

#include <memory>
#include <string_view>

#include "formats/common/format.h"

namespace profconv::collapsed {

// At most `Match::possible`: any format that is surer of a text takes it.
Match detect(std::string_view head);
std::unique_ptr<Reader> open(Input& input, const Needs& needs);

}  // namespace profconv::collapsed
