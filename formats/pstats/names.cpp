#include "formats/pstats/names.h"

#include <fmt/core.h>

#include "formats/common/call_graphs.h"

namespace profconv::pstats {

std::vector<std::string> name_choices(std::string_view name, std::string_view file, int64_t line) {
  if (file.empty() || file == no_file) return {std::string(name)};
  return {fmt::format("{} ({})", name, base_name(file)),
          fmt::format("{} ({}:{})", name, base_name(file), line),
          fmt::format("{} ({}:{})", name, file, line)};
}

std::string_view plain_name(std::string_view shown, std::string_view file, int64_t line) {
  for (const std::string& ending : name_choices("", file, line)) {
    if (shown.ends_with(ending)) return shown.substr(0, shown.size() - ending.size());
  }
  return shown;
}

}  // namespace profconv::pstats
