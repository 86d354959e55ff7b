#include "formats/common/code_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace profconv {
namespace {

constexpr std::string_view unknown_name = "[unknown]";

int32_t to_line(int64_t line) {
  return line > 0 && line <= INT32_MAX ? static_cast<int32_t>(line) : 0;
}

// An offset in the file stays the same from run to run, where the address may not.
std::string address_name(uint64_t address, const CodeTable::Mapping& mapping,
                         std::string_view module) {
  if (module.empty())
    return address == 0 ? std::string(unknown_name) : fmt::format("{:#x}", address);
  if (address >= mapping.start && address < mapping.limit) {
    address = address - mapping.start + mapping.file_offset;
  }
  return fmt::format("{}+{:#x}", module.substr(module.rfind('/') + 1), address);
}

FrameKind kind_of(const CodeTable::Location& location, std::string_view module) {
  if (location.kind != FrameKind::unknown) return location.kind;
  if (module.starts_with("[kernel")) return FrameKind::kernel;
  return location.address != 0 ? FrameKind::native : FrameKind::unknown;
}

FrameKind inlined_kind(FrameKind outer) {
  if (outer == FrameKind::kernel) return outer;
  return outer == FrameKind::managed ? FrameKind::inlined : FrameKind::native_inlined;
}

}  // namespace

std::string_view CodeTable::string(int64_t index, Diagnostics& diagnostics) const {
  if (has_string(index)) return strings[static_cast<size_t>(index)];
  if (index != 0) warn_undefined(diagnostics, "string", static_cast<uint64_t>(index));
  return {};
}

void warn_undefined(Diagnostics& diagnostics, std::string_view what, uint64_t id) {
  diagnostics.warn(
      fmt::format("undefined-{}", what),
      fmt::format("refers to {} {}, which it does not define; the weight is kept", what, id));
}

StackId LocationStacks::stack(std::span<const uint64_t> locations) {
  StackId stack = StackId::root;
  bool has_kept_frame = false;
  for (size_t at = locations.size(); at-- > 0;) {
    const size_t index = std::min<uint64_t>(locations[at], code_.locations.size());
    Run& run = runs_[index];
    if (run.end == 0) {
      run = index < code_.locations.size() ? resolve(code_.locations[index]) : resolve({});
    }
    for (uint32_t entry = run.start; entry < run.end; ++entry) {
      if (entries_[entry].is_dropped && has_kept_frame) return stack;
      has_kept_frame = has_kept_frame || !entries_[entry].is_dropped;
      stack = batch_.stack(stack, entries_[entry].frame);
    }
  }
  return stack;
}

LocationStacks::Run LocationStacks::resolve(const CodeTable::Location& location) {
  const auto start = static_cast<uint32_t>(entries_.size());
  const bool has_mapping = location.mapping < code_.mappings.size();
  const CodeTable::Mapping mapping =
      has_mapping ? code_.mappings[location.mapping] : CodeTable::Mapping{};
  const std::string_view module = code_.string(mapping.file, batch_.diagnostics);
  const FrameKind kind = kind_of(location, module);

  const auto add = [&](const CodeTable::Function& source, int64_t line) {
    const std::string_view file = code_.string(source.file, batch_.diagnostics);
    std::string name(code_.string(source.name, batch_.diagnostics));
    if (name.empty()) name = file.empty() ? address_name(location.address, mapping, module) : file;
    const FunctionId function = batch_.function({.name = batch_.string(name),
                                                 .module = batch_.string(module),
                                                 .file = batch_.string(file),
                                                 .start_line = to_line(source.start_line)});
    Frame frame{function, entries_.size() == start ? kind : inlined_kind(kind), to_line(line)};
    if (name == no_stack_name || name == truncated_name) frame.kind = FrameKind::synthetic;
    entries_.push_back({batch_.frame(frame), source.is_dropped});
  };
  for (const CodeTable::Line& line : std::views::reverse(location.lines)) {
    const bool is_defined = line.function < code_.functions.size();
    add(is_defined ? code_.functions[line.function] : CodeTable::Function{}, line.line);
  }
  if (location.lines.empty()) add({}, 0);
  return {start, static_cast<uint32_t>(entries_.size())};
}

}  // namespace profconv
