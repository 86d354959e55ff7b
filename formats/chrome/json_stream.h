// JSON of any size as a stream: its outermost object is walked field by field, and an object or
// array is handed out in blocks of whole members, each of which is a JSON text of its own.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "formats/common/text_input.h"

namespace profconv::chrome {

struct JsonBlock {
  PodVector<char> text;
  uint64_t offset = 0;  // Of `text` in the input.
};

class JsonStream {
 public:
  static constexpr size_t default_block_bytes = size_t{4} << 20U;

  explicit JsonStream(Input& input, size_t block_bytes = default_block_bytes)
      : input_(input), block_bytes_(block_bytes) {}

  void skip(size_t size);

  // The next byte that is not blank, which is not taken. Nothing at the end.
  std::optional<char> peek();
  [[nodiscard]] uint64_t offset() const { return read_bytes_ - pending().size(); }

  // Call this at the outermost object's brace, then after each value. Nothing at its end.
  std::optional<std::string> next_key();
  // Takes a string or a number, and gives its first bytes as they are written, without quotes.
  std::string take_scalar();

  // Takes the bracket at which the stream stands. `next_block` is false after the last block.
  void enter();
  bool next_block(JsonBlock& block);

  // Whether the input ended within a value, and the size of the member that this cost.
  [[nodiscard]] bool is_cut() const { return is_cut_; }
  [[nodiscard]] uint64_t lost_bytes() const { return lost_bytes_; }

 private:
  [[nodiscard]] std::string_view pending() const {
    return {pending_.data() + taken_, pending_.size() - taken_};
  }
  bool read_more(PodVector<char>& text);
  bool has_pending();
  [[noreturn]] void expected(std::string_view what) const;
  void put_back(std::string_view text);

  TextInput input_;
  size_t block_bytes_;
  PodVector<char> pending_;
  size_t taken_ = 0;
  uint64_t read_bytes_ = 0;
  char opener_ = '\0';  // Of the container that is being handed out.
  bool is_cut_ = false;
  uint64_t lost_bytes_ = 0;
};

}  // namespace profconv::chrome
