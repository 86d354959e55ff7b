// Taking lines apart, for the readers of text formats.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "libconvert/support/diagnostics.h"
#include "libconvert/support/hash_index.h"
#include "libconvert/support/text.h"

namespace profconv {

constexpr bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }
constexpr bool is_hex_digit(char c) { return is_digit(c) || (c >= 'a' && c <= 'f'); }

// Both are false for empty text.
constexpr bool all_digits(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), is_digit);
}
constexpr bool all_hex_digits(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), is_hex_digit);
}

constexpr std::string_view trim_right(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return trim_right(text);
}

// Each takes a word, and the blanks beside it, off trimmed text.
constexpr std::string_view take_first_word(std::string_view& text) {
  size_t end = 0;
  while (end < text.size() && !is_blank(text[end])) ++end;
  const std::string_view word = text.substr(0, end);
  text = trim(text.substr(end));
  return word;
}
constexpr std::string_view take_last_word(std::string_view& text) {
  size_t start = text.size();
  while (start > 0 && !is_blank(text[start - 1])) --start;
  const std::string_view word = text.substr(start);
  text = trim_right(text.substr(0, start));
  return word;
}

// `symbol` without a final `+0x1f` or `+31`.
std::string_view without_offset(std::string_view symbol);

// Takes a final ` (/lib/libc.so)` off trimmed text, and gives what was in the parentheses.
std::string_view take_module(std::string_view& text);

// Takes a final `:12` off trimmed text. 0 if there is none.
int32_t take_line_number(std::string_view& text);

// Whether text is a number as some locale writes it, with digit groups or a decimal comma.
bool is_local_number(std::string_view text);

// For a text whose end its writer does not mark, and which `lacks` what should come last. Editors
// and shells strip that too, so it is no warning.
void note_open_end(Diagnostics& diagnostics, uint64_t line_number,
                   std::string_view lacks = "a line end");

// Counts the lines that a reader had to skip, and names the first.
class SkippedLines {
 public:
  // `why` completes "line 7: skipped, as it ...".
  void add(uint64_t number, std::string_view line, std::string_view why);
  void report(Diagnostics& diagnostics) const;

 private:
  std::string first_;
  uint64_t count_ = 0;
};

// Remembers what pieces of a text were parsed into. It keeps copies of them, side by side: in the
// text they lie too far apart to stay in the processor's cache.
template <class Value>
class TextCache {
 public:
  // `parse(piece)` must not use this cache.
  template <class Parse>
  Value get(std::string_view piece, Parse parse) {
    const uint32_t position =
        index_.find_or_add(hash_text(piece), entries_.size(), [&](uint32_t at) {
          return std::string_view(pieces_.data() + entries_[at].start, entries_[at].size) == piece;
        });
    if (position == entries_.size()) {
      entries_.push_back({pieces_.size(), piece.size(), parse(piece)});
      pieces_ += piece;
    }
    return entries_[position].value;
  }

 private:
  struct Entry {
    size_t start = 0;
    size_t size = 0;
    Value value;
  };

  std::string pieces_;
  std::vector<Entry> entries_;
  HashIndex index_;
};

}  // namespace profconv
