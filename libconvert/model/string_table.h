// Texts, each stored once. Every text is valid UTF-8, and its view lasts as long as the table.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libconvert/model/ids.h"
#include "libconvert/support/hash_index.h"

namespace profconv {

class StringTable {
 public:
  StringTable();
  StringTable(StringTable&&) = default;
  StringTable& operator=(StringTable&&) = default;
  StringTable(const StringTable&) = delete;
  StringTable& operator=(const StringTable&) = delete;
  ~StringTable() = default;

  // Bytes that are not UTF-8 are taken as Latin-1, so that distinct names stay distinct.
  StringId intern(std::string_view text);
  [[nodiscard]] std::optional<StringId> find(std::string_view text) const;
  // A hint that `find` is coming.
  void prefetch(std::string_view text) const;

  std::string_view operator[](StringId id) const { return texts_[index_of(id)]; }
  [[nodiscard]] size_t size() const { return texts_.size(); }

 private:
  std::string_view keep(std::string_view text);

  std::vector<std::string_view> texts_;
  std::vector<std::vector<char>> blocks_;
  HashIndex index_;
};

}  // namespace profconv
