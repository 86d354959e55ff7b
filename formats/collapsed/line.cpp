#include "formats/collapsed/line.h"

#include "formats/common/text_scan.h"

namespace profconv::collapsed {
namespace {

bool starts_comment(std::string_view text, std::string_view marker) {
  return text.starts_with(marker) && (text.size() == marker.size() ||
                                      is_blank(text[marker.size()]) || text[marker.size()] == '#');
}

}  // namespace

std::optional<Decimal> take_weight(std::string_view& text) {
  std::string_view rest = text;
  const std::optional<Decimal> weight = parse_decimal(take_last_word(rest));
  if (weight) text = rest;
  return weight;
}

Line parse_line(std::string_view text) {
  // Files that were joined keep their byte-order marks.
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::string_view stack = trim(text);
  if (stack.empty()) return {LineKind::blank};
  if (starts_comment(stack, "#") || starts_comment(stack, "//")) return {LineKind::comment};

  const bool is_marked = stack.starts_with('#') || stack.starts_with("//");
  const std::optional<Decimal> weight = take_weight(stack);
  if (!weight) return {is_marked ? LineKind::comment : LineKind::junk};
  // A private JavaScript method begins with `#` too, but `#pid 12` and `Total: 12` are no stacks.
  // Nor is a bare number: an empty stack leaves its space behind.
  const bool is_doubtful =
      stack.empty() ? !is_blank(text.front()) : stack.starts_with('#') || stack.ends_with(':');
  if (is_doubtful && !has_callees(stack)) return {LineKind::junk};
  return {LineKind::stack, stack, *weight};
}

}  // namespace profconv::collapsed
