// Text as editors and shells save it, made plain: no byte-order mark, UTF-16 turned into UTF-8, and
// every line end (CRLF, a lone CR) into LF. Other bytes pass as they are.
#pragma once

#include <string>
#include <string_view>

#include "libconvert/io/input.h"

namespace profconv {

class TextInput {
 public:
  // `input` must outlive this, and be at its start.
  explicit TextInput(Input& input);

  // Appends the text of about `size` more bytes of the input. False, at the end, if there were
  // none.
  bool append_to(PodVector<char>& text, size_t size);
  bool at_end() { return input_.peek(unit_bytes()).size() < unit_bytes(); }

 private:
  enum class Encoding { bytes, utf16_le, utf16_be };

  bool append_utf16(PodVector<char>& text, size_t size);
  [[nodiscard]] size_t unit_bytes() const { return encoding_ == Encoding::bytes ? 1 : 2; }
  [[nodiscard]] char32_t first_unit(std::string_view bytes) const;
  bool next_is_line_end();

  Input& input_;
  Encoding encoding_ = Encoding::bytes;
};

// The same for the head of an input, as a format's `detect` is shown it.
std::string plain_text(std::string_view head);

// Whether plain text has more control characters than any text would.
bool looks_binary(std::string_view text);

}  // namespace profconv
