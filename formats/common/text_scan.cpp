#include "formats/common/text_scan.h"

#include <fmt/core.h>

#include "libconvert/support/text.h"
#include "libconvert/support/units.h"

namespace profconv {

std::string_view without_offset(std::string_view symbol) {
  const size_t plus = symbol.rfind('+');
  if (plus == std::string_view::npos || plus == 0) return symbol;
  const std::string_view offset = symbol.substr(plus + 1);
  const bool is_offset =
      offset.starts_with("0x") ? all_hex_digits(offset.substr(2)) : all_digits(offset);
  return is_offset ? symbol.substr(0, plus) : symbol;
}

std::string_view take_module(std::string_view& text) {
  if (!text.ends_with(')')) return {};
  size_t open = text.size() - 1;
  for (size_t depth = 1; depth > 0;) {
    if (open-- == 0) return {};
    if (text[open] == ')') ++depth;
    if (text[open] == '(') --depth;
  }
  // Without a blank before them, they hold a function's arguments.
  if (open > 0 && !is_blank(text[open - 1])) return {};
  const std::string_view module = text.substr(open + 1, text.size() - open - 2);
  text = trim_right(text.substr(0, open));
  return module;
}

int32_t take_line_number(std::string_view& text) {
  const size_t colon = text.rfind(':');
  const std::string_view digits = text.substr(colon + 1);
  if (colon == std::string_view::npos || !all_digits(digits) || digits.size() > 9) return 0;
  text = text.substr(0, colon);
  return static_cast<int32_t>(*parse_integer(digits));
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
