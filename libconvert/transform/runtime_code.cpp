#include "libconvert/transform/runtime_code.h"

#include <algorithm>
#include <array>

#include "libconvert/support/text.h"

namespace profconv {
namespace {

// With dots for slashes.
constexpr auto runtime_name_starts = std::to_array<std::string_view>(
    {"java.",         "javax.",       "jdk.",      "sun.",        "com.sun.",
     "one.profiler.", "kotlin.",      "kotlinx.",  "scala.",      "clojure.lang.",
     "clojure.core",  "groovy.lang.", "std::",     "__gnu_cxx::", "core::",
     "alloc::",       "<core::",      "<alloc::",  "<std::",      "runtime.",
     "syscall.",      "sync.",        "internal.", "v8::",        "node::",
     "System.",       "__GI_",        "__memc",    "__memm",      "__memset",
     "__strchr",      "__strcmp",     "__strlen",  "__strncmp",   "__libc_",
     "__pthread_",    "__syscall_",   "_pthread_", "_platform_",  "malloc_hook",
     "calloc_hook",   "realloc_hook", "(program)", "(idle)",      "(garbage collector)",
     "(root)",        "<built-in ",   "<method '"});

constexpr auto runtime_place_parts = std::to_array<std::string_view>(
    {"libc.so",  "libc-2.",  "libm.so",       "libpthread", "libstdc++",        "libc++",
     "libgcc_s", "ld-linux", "ld-musl",       "[vdso]",     "[kernel",          "libjvm.",
     "libjava.", "libnio.",  "libnet.",       "libzip.",    "libasyncProfiler", "libpython",
     "node:",    "<frozen ", "/usr/include/", "/go/src/"});

bool is_runtime_name(std::string name) {
  std::ranges::replace(name, '/', '.');
  // perf's map files spell a Java class as `Ljava/lang/String;`.
  if (name.starts_with('L') && name.find(';') != npos) name.erase(0, 1);
  // The glue that the JVM generates for a lambda only calls the code that was written.
  return name.find("$$Lambda") != npos ||
         std::ranges::any_of(runtime_name_starts,
                             [&](std::string_view start) { return name.starts_with(start); });
}

bool is_runtime_place(std::string_view place) {
  if (place.empty()) return false;
  if (place.find("/lib/python") != npos) return place.find("-packages/") == npos;
  return std::ranges::any_of(runtime_place_parts,
                             [&](std::string_view part) { return place.find(part) != npos; });
}

}  // namespace

bool is_own_code(const Tables& tables, FrameId frame) {
  const FrameKind kind = without_tier(tables.frames[frame].kind);
  if (kind == FrameKind::kernel || kind == FrameKind::object_class || kind == FrameKind::synthetic)
    return false;
  const Function function = tables.functions[tables.frames[frame].function];
  const std::string name = tables.name_of(tables.frames[frame].function);
  return !is_runtime_name(name) && !is_runtime_place(name) &&
         !is_runtime_place(tables.strings[function.module]) &&
         !is_runtime_place(tables.strings[function.file]);
}

FrameId innermost_own_frame(const Tables& tables, StackId stack) {
  FrameId native = FrameId::none;
  bool has_managed = false;
  for (; stack != StackId::root; stack = tables.stacks.parent_of(stack)) {
    const FrameId frame = tables.stacks.last_of(stack);
    const bool is_managed = without_tier(tables.frames[frame].kind) == FrameKind::managed;
    has_managed = has_managed || is_managed;
    if ((is_managed || native == FrameId::none) && is_own_code(tables, frame)) {
      if (is_managed) return frame;
      native = frame;
    }
  }
  // Beside Java or JavaScript frames, the native ones are the virtual machine's.
  return has_managed ? FrameId::none : native;
}

}  // namespace profconv
