// OTLP's JSON encoding, which is read by turning it into the binary one.
#pragma once

#include <string>
#include <string_view>

#include "libconvert/io/input.h"
#include "libconvert/support/diagnostics.h"

namespace profconv::otlp {

bool is_json(std::string_view head);

// Reads all of `input`, which holds one message.
std::string json_to_protobuf(Input& input, Diagnostics& diagnostics);

}  // namespace profconv::otlp
