#include "formats/common/json_document.h"

#include <fmt/core.h>

#include <bit>

#include "formats/common/json_scan.h"
#include "formats/common/text_input.h"
#include "formats/common/text_scan.h"
#include "profconv/error.h"

namespace profconv {
namespace {

// Half of simdjson's limit, as repairing Latin-1 can double a text.
constexpr size_t max_document_bytes = size_t{2000} << 20U;
constexpr size_t read_bytes = size_t{1} << 20U;

}  // namespace

JsonDocument::JsonDocument(Input& input, Diagnostics& diagnostics) {
  for (TextInput plain(input); plain.append_to(text_, read_bytes);) {
    if (text_.size() > max_document_bytes) {
      throw Error(ErrorKind::bad_input, "",
                  "is over 2 GB, the limit for this format; record a shorter profile");
    }
    if (text_.size() > read_bytes) text_.reserve(std::bit_ceil(text_.size() + read_bytes));
  }
  const std::string_view all(text_.data(), text_.size());
  if (!trim(all).starts_with('{')) {
    throw Error(ErrorKind::bad_input, "", "is not a JSON object; check --input-format");
  }
  const size_t inside = all.find('{') + 1;
  const size_t close = JsonNesting().scan(all.substr(inside)).close;
  is_cut_ = close == std::string_view::npos;
  if (is_cut_) {
    const JsonMend mend = mend_cut_json(all);
    warn_of_cut_json(diagnostics, all.size(), all.size() - mend.size);
    text_.resize(mend.size);
    for (const char closer : mend.closers) text_.push_back(closer);
  } else {
    const size_t end = inside + close + 1;
    if (!trim(all.substr(end)).empty()) warn_of_text_after_json(diagnostics, end);
    text_.resize(end);
  }
  json_.start(text_, 0);
}

void warn_of_cut_json(Diagnostics& diagnostics, uint64_t end_offset, uint64_t unused_bytes) {
  diagnostics.warn("cut-json", fmt::format("byte {}: is cut short; its last {} bytes and all that "
                                           "should follow them are lost",
                                           end_offset, unused_bytes));
}

void warn_of_text_after_json(Diagnostics& diagnostics, uint64_t offset) {
  diagnostics.warn("text-after-json",
                   fmt::format("byte {}: the JSON ends here, and the rest is not read; if files "
                               "were joined, give them as separate inputs",
                               offset));
}

}  // namespace profconv
