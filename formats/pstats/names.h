// How a pstats function, which is a file, a line and a name, is shown.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace profconv::pstats {

// The file of a function that is not written in Python.
inline constexpr std::string_view no_file = "~";

// "run (app.py)", then with the line, then with the whole path. The line comes only where it is
// needed, as it changes with every edit.
std::optional<std::string> name_choice(std::string_view name, std::string_view file, int64_t line,
                                       size_t rank);

// Undoes any of those.
std::string_view plain_name(std::string_view shown, std::string_view file, int64_t line);

}  // namespace profconv::pstats
