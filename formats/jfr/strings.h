// JFR's strings: a tag, then one of several encodings.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/jfr/cursor.h"

namespace profconv::jfr {

enum class StringTag : uint8_t { null, empty, pooled, utf8, utf16, latin1 };

struct StringValue {
  std::string_view text{};  // UTF-8, in the chunk or in the scratch string.
  std::optional<uint64_t> pool_key{};
};

StringValue read_string(Cursor& cursor, std::string& scratch);
void skip_string(Cursor& cursor);

}  // namespace profconv::jfr
