#include "formats/pstats/format.h"

#include "formats/pstats/reader.h"
#include "formats/pstats/writer.h"

namespace profconv::pstats {

Format format() {
  return {.name = "pstats",
          .extensions = {".pstats"},
          .detect = detect,
          .open = open,
          .detail = {.names = NameDetail::styled},
          .write = write};
}

}  // namespace profconv::pstats
