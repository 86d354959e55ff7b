#include "formats/common/text_input.h"

#include <algorithm>
#include <cstring>

#include "libconvert/support/text.h"

namespace profconv {
namespace {

constexpr char32_t replacement_character = 0xFFFD;

bool is_high_surrogate(char32_t unit) { return unit >= 0xD800 && unit < 0xDC00; }
bool is_low_surrogate(char32_t unit) { return unit >= 0xDC00 && unit < 0xE000; }

// Whether `head` is ASCII in UTF-16 with no mark, with its zero bytes at offsets of this parity.
bool has_zeros_at(std::string_view head, size_t parity) {
  for (size_t at = 0; at < head.size(); ++at) {
    if ((head[at] == '\0') != (at % 2 == parity)) return false;
  }
  return head.size() >= 4;
}

// A run of CRs before an LF is one line end, as in text that was converted twice.
void unify_line_ends(PodVector<char>& text, size_t from) {
  const std::string_view all(text.data(), text.size());
  size_t kept = all.find('\r', from);
  if (kept == std::string_view::npos) return;
  for (size_t at = kept; at < all.size();) {
    const size_t run_end = std::min(all.find_first_not_of('\r', at), all.size());
    const size_t next_run = std::min(all.find('\r', run_end), all.size());
    if (run_end == all.size() || all[run_end] != '\n') {
      std::memset(text.data() + kept, '\n', run_end - at);
      kept += run_end - at;
    }
    std::memmove(text.data() + kept, text.data() + run_end, next_run - run_end);
    kept += next_run - run_end;
    at = next_run;
  }
  text.resize(kept);
}

}  // namespace

TextInput::TextInput(Input& input) : input_(input) {
  const std::string head(input.peek(16));
  const bool marked_le = head.starts_with("\xFF\xFE");
  const bool marked_be = head.starts_with("\xFE\xFF");
  if (marked_le || has_zeros_at(head, 1)) encoding_ = Encoding::utf16_le;
  if (marked_be || has_zeros_at(head, 0)) encoding_ = Encoding::utf16_be;
  if (marked_le || marked_be) input.skip(2);
  if (head.starts_with("\xEF\xBB\xBF")) input.skip(3);
}

bool TextInput::append_to(PodVector<char>& text, size_t size) {
  const auto append = [&](size_t bytes) {
    return encoding_ == Encoding::bytes ? input_.append_to(text, bytes) > 0
                                        : append_utf16(text, bytes);
  };
  const size_t start = text.size();
  if (!append(size)) return false;
  // A CRLF must not be parted.
  while (text[text.size() - 1] == '\r' && next_is_line_end()) append(1);
  unify_line_ends(text, start);
  return true;
}

bool TextInput::next_is_line_end() {
  if (at_end()) return false;
  const char32_t unit = first_unit(input_.peek(unit_bytes()));
  return unit == '\r' || unit == '\n';
}

char32_t TextInput::first_unit(std::string_view bytes) const {
  const char32_t first = static_cast<unsigned char>(bytes[0]);
  if (encoding_ == Encoding::bytes) return first;
  const char32_t second = static_cast<unsigned char>(bytes[1]);
  return encoding_ == Encoding::utf16_le ? second << 8U | first : first << 8U | second;
}

bool TextInput::append_utf16(PodVector<char>& text, size_t size) {
  // One unit more is in view, for a surrogate pair that straddles the end.
  const std::string_view bytes = input_.peek(size + 3);
  std::string decoded;
  size_t at = 0;
  for (; at < size && at + 2 <= bytes.size(); at += 2) {
    char32_t code_point = first_unit(bytes.substr(at));
    const char32_t next = at + 4 <= bytes.size() ? first_unit(bytes.substr(at + 2)) : 0;
    if (is_high_surrogate(code_point) && is_low_surrogate(next)) {
      code_point = 0x10000 + ((code_point - 0xD800) << 10U) + (next - 0xDC00);
      at += 2;
    } else if (is_high_surrogate(code_point) || is_low_surrogate(code_point)) {
      code_point = replacement_character;
    }
    append_utf8(decoded, code_point);
  }
  input_.skip(at);
  text.resize(text.size() + decoded.size());
  std::copy_backward(decoded.begin(), decoded.end(), text.end());
  return at > 0;
}

std::string plain_text(std::string_view head) {
  Input input = Input::from_memory("", std::string(head));
  PodVector<char> text;
  TextInput(input).append_to(text, head.size());
  return {text.begin(), text.end()};
}

bool looks_binary(std::string_view text) {
  // A crash can leave zeros after the last line.
  const std::string_view used = text.substr(0, text.find_last_not_of('\0') + 1);
  const auto controls = std::count_if(used.begin(), used.end(), [](unsigned char byte) {
    return byte < ' ' && byte != '\n' && byte != '\t' && byte != '\x1b';
  });
  return used.empty() ? !text.empty() : static_cast<size_t>(controls) > 1 + used.size() / 32;
}

}  // namespace profconv
