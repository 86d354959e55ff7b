#include "formats/shared/text/aggregation.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "libconvert/support/units.h"
#include "profconv/error.h"

namespace profconv {

void AggregationKey::add_scalar(std::string_view text) {
  text = trim(text);
  if (!text.empty()) scalars_.push_back(batch_.frame(text, FrameKind::synthetic));
  end_stack();
}

void AggregationKey::add_frame(std::string name, const Function& place, int32_t line,
                               bool enters_kernel) {
  if (!in_stack_) stacks_.emplace_back();
  in_stack_ = true;
  Stack& stack = stacks_.back();
  stack.frames.push_back({std::move(name), place, {.kind = FrameKind::native, .line = line}});
  if (enters_kernel) stack.kernel_frames = stack.frames.size();
}

void AggregationKey::end_stack() { in_stack_ = false; }

StackId AggregationKey::stack() {
  // More than two are one stack with blank lines in it, which has its order already.
  if (stacks_.size() == 2 && stacks_[0].kernel_frames == 0 && stacks_[1].kernel_frames > 0) {
    std::swap(stacks_[0], stacks_[1]);
  }
  StackId result = StackId::root;
  for (const FrameId scalar : scalars_) result = batch_.stack(result, scalar);
  for (Stack& part : std::views::reverse(stacks_)) {
    for (size_t at = 0; at < part.kernel_frames; ++at)
      part.frames[at].frame.kind = FrameKind::kernel;
    find_functions(part);
    for (const PrintedFrame& each : std::views::reverse(part.frames))
      result = batch_.stack(result, batch_.frame(each.frame));
  }
  return result;
}

// One table at a time, so that the cache misses of all frames overlap.
void AggregationKey::find_functions(Stack& stack) {
  const Tables& tables = batch_.tables;
  for (const PrintedFrame& each : stack.frames) tables.strings.prefetch(each.name);
  for (PrintedFrame& each : stack.frames) each.function.name = batch_.string(each.name);
  for (const PrintedFrame& each : stack.frames) tables.functions.prefetch(each.function);
  for (PrintedFrame& each : stack.frames) each.frame.function = batch_.function(each.function);
  for (const PrintedFrame& each : stack.frames) tables.frames.prefetch(each.frame);
}

void AggregationKey::clear() {
  scalars_.clear();
  stacks_.clear();
  in_stack_ = false;
}

bool is_kernel_entry(std::string_view name) {
  constexpr std::array entries{"entry_SYSCALL",
                               "entry_SYSENTER",
                               "ret_from_fork",
                               "asm_exc_",
                               "asm_sysvec_",
                               "asm_common_interrupt",
                               "el0t_",
                               "secondary_startup",
                               "common_startup_64",
                               "__secondary_switched",
                               "__primary_switched"};
  return std::ranges::any_of(entries, [&](const char* entry) { return name.starts_with(entry); });
}

void note_histogram(Diagnostics& diagnostics) {
  const bool is_noted = std::ranges::count(diagnostics.all(), "histogram", &Diagnostic::kind) > 0;
  if (!is_noted) diagnostics.note("histogram", "a histogram weighs as much as it has events");
}

std::optional<int64_t> parse_count(std::string_view word, uint64_t line_number) {
  if (is_local_number(word)) {
    throw Error(ErrorKind::bad_input, "",
                fmt::format("line {}: the count '{}' is no plain whole number; take out its digit "
                            "groups, or record again with LC_ALL=C",
                            line_number, printable(word.substr(0, 40))));
  }
  if (!all_digits(word.substr(word.starts_with('-') ? 1 : 0))) return std::nullopt;
  if (const std::optional<int64_t> count = parse_integer(word)) return count;
  throw Error(ErrorKind::bad_input, "",
              fmt::format("line {}: the number is too large for 64 bits", line_number));
}

}  // namespace profconv
