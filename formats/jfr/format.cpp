#include "formats/jfr/format.h"

#include "formats/jfr/header.h"
#include "formats/jfr/reader.h"

namespace profconv::jfr {

Format format() {
  return {.name = "jfr",
          .extensions = {".jfr"},
          .detect =
              [](std::string_view head) {
                return head.starts_with(magic) ? Match::certain : Match::no;
              },
          .open = open};
}

}  // namespace profconv::jfr
