#include "formats/html/column.h"

#include <libdeflate.h>

#include <memory>
#include <new>
#include <string>

namespace profconv::html {
namespace {

constexpr size_t block_bytes = size_t{512} << 10U;
// The fastest: compression is on the path of every default conversion.
constexpr int deflate_level = 1;

std::string deflated(std::string_view bytes) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(deflate_level), &libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string packed(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), '\0');
  packed.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(),
                                         packed.data(), packed.size()));
  return packed;
}

void append_base64(std::string bytes, std::string& text) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const size_t padding = (3 - bytes.size() % 3) % 3;
  bytes.append(padding, '\0');
  const size_t start = text.size();
  text.resize(start + bytes.size() / 3 * 4);
  char* out = &text[start];
  const auto byte = [&](size_t at) { return uint32_t{static_cast<uint8_t>(bytes[at])}; };
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const uint32_t group = byte(at) << 16U | byte(at + 1) << 8U | byte(at + 2);
    for (const unsigned shift : {18U, 12U, 6U, 0U}) *out++ = digits[group >> shift & 63U];
  }
  text.replace(text.size() - padding, padding, padding, '=');
}

}  // namespace

void write_columns(const std::vector<const Column*>& columns, unsigned jobs, Output& output) {
  struct Block {
    std::string_view name;
    std::string_view bytes;
  };
  std::vector<Block> blocks;
  size_t total_bytes = 0;
  for (const Column* column : columns) {
    const std::string_view bytes = column->bytes();
    total_bytes += bytes.size();
    for (size_t at = 0; at < bytes.size(); at += block_bytes) {
      blocks.push_back({column->name(), bytes.substr(at, block_bytes)});
    }
  }
  output.write_blocks(total_bytes > block_bytes ? jobs : 1, blocks.size(),
                      [&](size_t index, std::string& line) {
                        line.append(blocks[index].name).append(":");
                        append_base64(deflated(blocks[index].bytes), line);
                        line += '\n';
                      });
}

}  // namespace profconv::html
