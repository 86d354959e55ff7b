// libFuzzer's way in. $PROFCONV_FUZZ_TARGET names the target; without it, they are listed.
#include <fmt/core.h>

#include <cstdint>
#include <cstdlib>

#include "fuzz/target.h"

namespace {

profconv::fuzz::Target chosen_target() {
  const char* wanted = std::getenv("PROFCONV_FUZZ_TARGET");
  const auto targets = profconv::fuzz::all_targets();
  for (const auto& target : targets) {
    if (wanted != nullptr && target.name == wanted) return target;
  }
  for (const auto& target : targets) fmt::print("{}\n", target.name);
  std::fflush(stdout);
  std::_Exit(wanted == nullptr ? 0 : 2);
}

profconv::fuzz::Target target;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's own.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  target = chosen_target();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static_cast<void>(target.accepts({reinterpret_cast<const char*>(data), size}));
  return 0;
}
// NOLINTEND(readability-identifier-naming)
