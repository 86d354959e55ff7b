// The one exception that profconv throws.
#pragma once

#include <stdexcept>
#include <string>

namespace profconv {

enum class ErrorKind {
  bad_option,  // An option or pattern is malformed, whatever the input.
  bad_query,   // The options are well formed, but the input cannot answer them.
  bad_input,   // The input is damaged, unsupported or past a limit.
  io,          // The system refused a read or a write.
};

// Thrown when no honest result exists. `what()` is one line: the place, the cause, what to try.
class Error : public std::runtime_error {
 public:
  // `place` names a file and, where known, a line or a byte in it. It may be empty.
  Error(ErrorKind kind, const std::string& place, const std::string& cause)
      : std::runtime_error(place.empty() ? cause : place + ": " + cause),
        kind_(kind),
        has_place_(!place.empty()) {}

  [[nodiscard]] ErrorKind kind() const { return kind_; }
  [[nodiscard]] bool has_place() const { return has_place_; }

 private:
  ErrorKind kind_;
  bool has_place_;
};

}  // namespace profconv
