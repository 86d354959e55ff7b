// Files that we recognise and do not read.
#pragma once

#include <optional>
#include <string_view>

namespace profconv {

// What an input that starts with `head` is, and how to turn it into something that we read.
std::optional<std::string_view> describe_foreign(std::string_view head);

}  // namespace profconv
