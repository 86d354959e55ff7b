#include "formats/callgrind/format.h"

#include "formats/callgrind/reader.h"
#include "formats/callgrind/writer.h"

namespace profconv::callgrind {

Format format() {
  return {.name = "callgrind",
          .extensions = {".callgrind"},
          .detect = detect,
          .open = open,
          .detail = {.all_metrics = true, .names = NameDetail::styled},
          .write = write};
}

}  // namespace profconv::callgrind
