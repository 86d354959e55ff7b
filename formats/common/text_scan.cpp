#include "formats/common/text_scan.h"

#include <fmt/core.h>

#include "libconvert/support/text.h"

namespace profconv {

std::string_view without_offset(std::string_view symbol) {
  const size_t plus = symbol.rfind('+');
  if (plus == std::string_view::npos || plus == 0) return symbol;
  const std::string_view offset = symbol.substr(plus + 1);
  const bool is_offset =
      offset.starts_with("0x") ? all_hex_digits(offset.substr(2)) : all_digits(offset);
  return is_offset ? symbol.substr(0, plus) : symbol;
}

void SkippedLines::add(uint64_t number, std::string_view line, std::string_view why) {
  if (count_++ > 0) return;
  constexpr size_t most_shown = 60;
  line = trim(line);
  size_t start = line.size() - std::min(line.size(), most_shown);
  while (start > 0 && start < line.size() && (line[start] & 0xC0) == 0x80) ++start;
  first_ = fmt::format("line {}: skipped, as it {}: '{}{}'", number, why, start > 0 ? "..." : "",
                       printable(repair_utf8(line.substr(start))));
}

void SkippedLines::report(Diagnostics& diagnostics) const {
  if (count_ > 0) diagnostics.warn("skipped-line", first_, count_);
}

}  // namespace profconv
