// The speedscope viewer's own JSON. See docs/formats/speedscope.md.
#pragma once

#include "formats/common/format.h"

namespace profconv::speedscope {

Format format();

}  // namespace profconv::speedscope
