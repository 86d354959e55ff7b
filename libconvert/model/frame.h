// Functions and frames. A frame is one entry of a stack: a function, a line and a kind.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string_view>

#include "libconvert/model/ids.h"

namespace profconv {

// Machine code that lacks its name or its lines, and all that is needed to look them up later.
struct BinaryAddress {
  StringId path{};
  StringId build_id{};  // Empty if the binary has none.
  uint64_t address = 0;
  // The memory that the binary was mapped to, from `file_offset` on. If all three are 0, `address`
  // is as the binary was linked.
  uint64_t mapping_start = 0;
  uint64_t mapping_end = 0;
  uint64_t file_offset = 0;

  std::array<StringId*, 2> texts() { return {&path, &build_id}; }
  auto operator<=>(const BinaryAddress&) const = default;
};

struct Function {
  StringId name{};
  StringId owner{};      // The Java class as its file spells it: `java/util/HashMap`, `[B`.
  StringId signature{};  // The Java descriptor: `(I)V`.
  StringId module{};     // The library or executable.
  StringId file{};
  int32_t start_line = 0;
  AddressId address{};  // Only with `Detail::addresses`.

  std::array<StringId*, 5> texts() { return {&name, &owner, &signature, &module, &file}; }
  [[nodiscard]] StringId leading_id() const { return name; }
  bool operator==(const Function&) const = default;
};

enum class FrameKind : uint32_t {
  unknown,
  managed,  // Java, JavaScript, Python and the like. The next five are its tiers.
  interpreted,
  compiled_c1,
  compiled,
  inlined,
  managed_native,  // A Java method that is declared `native`.
  native,
  native_inlined,  // Inlined into the frame that calls it. A tier of `native`.
  cpp,
  kernel,
  object_class,        // The class that ends an allocation or lock stack: an owner with no name.
  object_class_large,  // The same, allocated outside a TLAB. A tier of `object_class`.
  synthetic,           // Not code: a group, or one of the markers below.
};

inline constexpr std::string_view no_stack_name = "[no stack]";
inline constexpr std::string_view truncated_name = "[truncated]";

// A tier is a finer kind, such as `interpreted` within `managed`. Gives the broad kind.
constexpr FrameKind without_tier(FrameKind kind) {
  if (kind >= FrameKind::interpreted && kind <= FrameKind::managed_native)
    return FrameKind::managed;
  if (kind == FrameKind::native_inlined) return FrameKind::native;
  if (kind == FrameKind::object_class_large) return FrameKind::object_class;
  return kind;
}

struct Frame {
  FunctionId function{};
  FrameKind kind = FrameKind::unknown;
  int32_t line = 0;  // Known if above 0.
  int32_t bytecode_index = 0;

  [[nodiscard]] FunctionId leading_id() const { return function; }
  bool operator==(const Frame&) const = default;
};

}  // namespace profconv
