// A whole input as one JSON object, for formats whose files are small enough to hold.
#pragma once

#include <cstdint>

#include "formats/common/json_reader.h"
#include "libconvert/io/input.h"
#include "libconvert/support/diagnostics.h"

namespace profconv {

class JsonDocument {
 public:
  // An input that was cut short gives what is whole, and a warning.
  JsonDocument(Input& input, Diagnostics& diagnostics);

  JsonReader& json() { return json_; }
  [[nodiscard]] bool is_cut() const { return is_cut_; }

 private:
  PodVector<char> text_;
  JsonReader json_;
  bool is_cut_ = false;
};

void warn_of_cut_json(Diagnostics& diagnostics, uint64_t end_offset, uint64_t unused_bytes);
void warn_of_text_after_json(Diagnostics& diagnostics, uint64_t offset);

}  // namespace profconv
