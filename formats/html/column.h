// The page's data is stored by column, as like numbers side by side compress best.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "libconvert/io/output.h"
#include "libconvert/support/varint.h"

namespace profconv::html {

// A sequence of varints and texts. core/columns.js reads it.
class Column {
 public:
  explicit Column(std::string_view name) : name_(name) {}

  void add(uint64_t number) {
    // Most numbers are one byte, and this much is inlined.
    if (number < 0x80) {
      bytes_.push_back(static_cast<char>(number));
    } else {
      append_varint(bytes_, number);
    }
  }
  void add_signed(int64_t number) { add(zigzag(static_cast<uint64_t>(number))); }
  void add_text(std::string_view text) {
    add(text.size());
    bytes_ += text;
  }

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  std::string_view name_;
  std::string bytes_;
};

// Writes lines of `name:base64`. Each holds a block of its column as a zlib stream.
void write_columns(const std::vector<const Column*>& columns, unsigned jobs, Output& output);

}  // namespace profconv::html
