#include "libconvert/support/diagnostics.h"

#include <fmt/core.h>

#include <algorithm>

namespace profconv {

std::string Diagnostic::text() const {
  std::string line = input.empty() ? message : input + ": " + message;
  if (count > 1 && severity == Severity::warning) {
    line += fmt::format(" (and {} more like it)", count - 1);
  }
  return line;
}

void Diagnostics::warn(std::string_view kind, std::string message, uint64_t count) {
  add({Severity::warning, "", std::string(kind), std::move(message), count});
}

void Diagnostics::note(std::string_view kind, std::string message) {
  add({Severity::note, "", std::string(kind), std::move(message), 1});
}

void Diagnostics::merge(const Diagnostics& other, std::string_view input) {
  for (Diagnostic diagnostic : other.all_) {
    if (diagnostic.input.empty()) diagnostic.input = input;
    add(std::move(diagnostic));
  }
}

bool Diagnostics::has_warnings() const {
  return std::any_of(all_.begin(), all_.end(),
                     [](const Diagnostic& each) { return each.severity == Severity::warning; });
}

void Diagnostics::add(Diagnostic diagnostic) {
  const auto same = std::find_if(all_.rbegin(), all_.rend(), [&](const Diagnostic& each) {
    return each.kind == diagnostic.kind && each.input == diagnostic.input;
  });
  if (same == all_.rend()) {
    all_.push_back(std::move(diagnostic));
  } else {
    same->count += diagnostic.count;
  }
}

}  // namespace profconv
