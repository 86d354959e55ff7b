#include "formats/html/page_column.h"

#include <google/protobuf/stubs/strutil.h>
#include <libdeflate.h>

#include <memory>
#include <new>
#include <string>

#include "libconvert/support/ordered_work.h"

namespace profconv::html {
namespace {

constexpr size_t block_bytes = size_t{512} << 10U;
// The fastest: compression is on the path of every default conversion.
constexpr int deflate_level = 1;

// By libdeflate: zlib takes twice as long, and ISA-L's result is 3% larger. The figures are in
// docs/performance.md.
std::string deflated(std::string_view bytes) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(deflate_level), &libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string packed(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), '\0');
  packed.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(),
                                         packed.data(), packed.size()));
  return packed;
}

}  // namespace

void BlockQueue::take_from(PageColumn& column, size_t least_bytes) {
  const std::string_view bytes = column.bytes();
  if (bytes.size() < least_bytes) return;
  for (size_t at = 0; at < bytes.size(); at += block_bytes)
    blocks_.push_back({column.name(), std::string(bytes.substr(at, block_bytes))});
  column.clear();
}

void BlockQueue::write(unsigned jobs, Output& output, const std::function<bool()>& refill) {
  run_in_order(jobs, [&]() -> Work {
    while (blocks_.empty()) {
      if (!refill()) return nullptr;
    }
    Work work = [&output, block = std::move(blocks_.front())]() -> Finish {
      std::string base64;
      google::protobuf::Base64Escape(deflated(block.bytes), &base64);
      return [&output, name = block.name, base64 = std::move(base64)] {
        for (const std::string_view part : {name, {":"}, {base64}, {"\n"}}) output.write(part);
      };
    };
    blocks_.pop_front();
    return work;
  });
}

}  // namespace profconv::html
