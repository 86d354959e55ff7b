#include "libconvert/model/string_table.h"

#include <algorithm>

#include "libconvert/support/limits.h"
#include "libconvert/support/text.h"

namespace profconv {

StringTable::StringTable() : texts_(1) {}

StringId StringTable::intern(std::string_view text) {
  if (text.empty()) return StringId::empty;
  const uint64_t hash = hash_text(text);
  const auto matches = [&](uint32_t at) { return texts_[at] == text; };
  uint32_t position = index_.find(hash, matches);
  if (position == HashIndex::absent) {
    if (text.size() > max_name_bytes) throw_past_limit(max_name_bytes, "bytes in one name");
    if (!is_utf8(text)) return intern(repair_utf8(text));
    position = index_.find_or_add(hash, texts_.size(), matches);
    texts_.push_back(keep(text));
  }
  return id_at<StringId>(position);
}

std::optional<StringId> StringTable::find(std::string_view text) const {
  if (text.empty()) return StringId::empty;
  const uint32_t position =
      index_.find(hash_text(text), [&](uint32_t at) { return texts_[at] == text; });
  return position == HashIndex::absent ? std::nullopt : std::optional(id_at<StringId>(position));
}

void StringTable::prefetch(std::string_view text) const {
  profconv::prefetch(texts_[index_.guess(hash_text(text), size() - 1)].data());
}

std::string_view StringTable::keep(std::string_view text) {
  constexpr size_t block_bytes = size_t{32} << 10U;
  // A block never outgrows what it reserved, so its texts never move.
  if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < text.size()) {
    blocks_.emplace_back().reserve(std::max(block_bytes, text.size()));
  }
  std::vector<char>& block = blocks_.back();
  block.insert(block.end(), text.begin(), text.end());
  return {block.data() + block.size() - text.size(), text.size()};
}

}  // namespace profconv
