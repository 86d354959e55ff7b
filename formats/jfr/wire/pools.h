// A chunk's constants: stacks, methods, classes, threads. They are only indexed here, and decoded
// when an event asks for one.
#pragma once

#include <atomic>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/jfr/wire/metadata.h"
#include "formats/shared/long_text_cache.h"
#include "libconvert/support/hash_index.h"
#include "libconvert/support/prefetch.h"

namespace profconv::jfr {

class Pool {
 public:
  static constexpr uint32_t absent = HashIndex::absent;

  // Reads that many constants. If this throws `Damage`, those before the damage are kept. If a key
  // repeats, its first value is kept, as in the JDK's reader.
  void add_all(Cursor& record, const Type& type, size_t count);

  // The key's position among the entries, or `absent`.
  [[nodiscard]] uint32_t find(uint64_t key) const {
    if (key < by_small_key_.size() && by_small_key_[key] != absent) return by_small_key_[key];
    return index_.find(hash_step(0, key), [&](uint32_t at) { return entries_[at].key == key; });
  }

  [[nodiscard]] const char* value_at(uint32_t position) const { return entries_[position].value; }
  [[nodiscard]] uint64_t key_at(uint32_t position) const { return entries_[position].key; }
  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(entries_.size()); }

  // The positions of those keys that it has. Faster than one by one, as the cache misses overlap.
  [[nodiscard]] std::vector<uint32_t> find_all(std::span<const uint64_t> keys) const;
  // A hint that all of a long value will be read.
  void prefetch_value(uint32_t position) const;

 private:
  struct Entry {
    uint64_t key;
    const char* value;
  };

  void prefetch_key(uint64_t key) const;
  void index_from(size_t first);
  bool index(uint64_t key, uint32_t position);

  PodVector<Entry> entries_;
  PodVector<uint32_t> by_small_key_;  // Most writers count their keys up from 0.
  HashIndex index_;
};

class Pools;

// A view of one value in a chunk; it may be empty. Anything missing reads as empty or 0.
class Value {
 public:
  Value() = default;
  Value(const Pools& pools, const Type& type, const char* at)
      : pools_(&pools), type_(&type), at_(at) {}

  explicit operator bool() const { return type_ != nullptr; }

  // A field's value. If the field holds a key, the constant that it refers to. Not for arrays.
  Value operator[](std::string_view field_name) const;
  Value operator[](const Field& own_field) const;
  // A cursor at the field's stored bytes; an empty one if there is no such field.
  [[nodiscard]] Cursor cursor_at(std::string_view field_name) const;
  [[nodiscard]] Cursor cursor_at(const Field& own_field) const;
  [[nodiscard]] Cursor cursor() const;

  [[nodiscard]] int64_t number() const;
  [[nodiscard]] uint64_t unsigned_number() const;
  // Whether a field holds a key that its pool lacks. Key 0 only says that there is no value.
  [[nodiscard]] bool lacks(std::string_view field_name) const;
  // The value itself if it is a string, or its name if it is a class, a thread, a symbol or the
  // like.
  [[nodiscard]] Value string() const;
  // The text of that string. May use `scratch`.
  std::string_view text(std::string& scratch) const;
  [[nodiscard]] std::string text() const;

  [[nodiscard]] const Type& type() const { return *type_; }

 private:
  const Pools* pools_ = nullptr;
  const Type* type_ = nullptr;
  const char* at_ = nullptr;
};

class Pools {
 public:
  Pools(const Metadata& metadata, std::string_view chunk);

  // `record` is positioned just past its size and type. If this throws `Damage`, the constants
  // before the damage are kept.
  void add_checkpoint(Cursor record);

  [[nodiscard]] const Pool& of(const Type& type) const { return pools_[type.index]; }
  [[nodiscard]] Value find(const Type& type, uint64_t key) const;
  [[nodiscard]] bool has_text(const Type& type, std::string_view text) const;
  // The value of a field at which `cursor` stands.
  [[nodiscard]] Value value_of(const Field& field, Cursor cursor) const;
  // The constants at these positions, with a hint that their first bytes will be read.
  [[nodiscard]] std::vector<Value> prefetch_values(const Type& type,
                                                   std::span<const uint32_t> positions) const;
  [[nodiscard]] const char* end() const { return chunk_.data() + chunk_.size(); }

  // Counts long reads against `max_rereads`, as a few bytes can refer to a huge constant.
  void count_read(size_t bytes) const {
    if (bytes > short_text_bytes) count_long_read(bytes);
  }

 private:
  void count_long_read(size_t bytes) const;

  const Metadata& metadata_;
  std::string_view chunk_;
  mutable std::atomic<uint64_t> long_read_bytes_ = 0;
  std::vector<Pool> pools_;
};

// An integer of that type, with its sign.
int64_t signed_value(const Type& type, uint64_t bits);
uint64_t unsigned_value(const Type& type, uint64_t bits);

}  // namespace profconv::jfr
