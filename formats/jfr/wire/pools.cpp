#include "formats/jfr/wire/pools.h"

#include "formats/jfr/wire/strings.h"
#include "libconvert/support/limits.h"

namespace profconv::jfr {

void Pool::add_all(Cursor& record, const Type& type, size_t count) {
  const size_t first = entries_.size();
  const size_t wanted = first + std::min(count, record.remaining() / 8);
  if (wanted > entries_.capacity()) entries_.reserve(std::max(wanted, first * 2));
  try {
    for (; count > 0; --count) {
      const uint64_t key = record.raw_varint().value();
      const char* value = record.at();
      skip_value(record, type);
      entries_.push_back({key, value});
    }
  } catch (const Damage&) {
    index_from(first);
    throw;
  }
  index_from(first);
}

inline void Pool::prefetch_key(uint64_t key) const {
  if (key < by_small_key_.size()) {
    prefetch(&by_small_key_[key]);
  } else {
    index_.prefetch(hash_step(0, key));
  }
}

std::vector<uint32_t> Pool::find_all(std::span<const uint64_t> keys) const {
  std::vector<uint32_t> positions;
  if (entries_.empty()) return positions;
  positions.reserve(keys.size());
  for (const uint64_t key : keys) {
    const size_t guess = key < by_small_key_.size() ? std::min(by_small_key_[key], size() - 1)
                                                    : index_.guess(hash_step(0, key), size() - 1);
    prefetch(&entries_[guess]);
  }
  for (const uint64_t key : keys) {
    if (const uint32_t position = find(key); position != absent) positions.push_back(position);
  }
  return positions;
}

// Apart from the reading, so that the index's cache misses can overlap.
void Pool::index_from(size_t first) {
  constexpr size_t ahead = 16;
  size_t kept = first;
  for (size_t i = first; i < entries_.size(); ++i) {
    if (i + ahead < entries_.size()) prefetch_key(entries_[i + ahead].key);
    if (index(entries_[i].key, static_cast<uint32_t>(kept))) entries_[kept++] = entries_[i];
  }
  entries_.resize(kept);
}

// False if the key is known already.
bool Pool::index(uint64_t key, uint32_t position) {
  if (key >= by_small_key_.size() && key < entries_.size() * 8 + 64)
    by_small_key_.resize(key + key / 2 + 1, absent);
  if (key < by_small_key_.size()) {
    if (find(key) != absent) return false;
    by_small_key_[key] = position;
    return true;
  }
  index_.reserve(entries_.size());
  return position == index_.find_or_add(hash_step(0, key), position,
                                        [&](uint32_t at) { return entries_[at].key == key; });
}

// A value ends about where the next begins.
void Pool::prefetch_value(uint32_t position) const {
  constexpr ptrdiff_t most_bytes = 1024;
  const char* value = value_at(position);
  const ptrdiff_t size_bytes = position + 1 < size() ? value_at(position + 1) - value : 0;
  for (ptrdiff_t at = 0; at < std::min(size_bytes, most_bytes) + 64; at += 64) prefetch(value + at);
}

Pools::Pools(const Metadata& metadata, std::string_view chunk)
    : metadata_(metadata), chunk_(chunk), pools_(metadata.types().size()) {}

void Pools::add_checkpoint(Cursor record) {
  record.skip_varints(3);  // Its time, its duration and the distance to the one before.
  record.advance(1);       // Why it was written.
  for (size_t pools = record.count(); pools > 0; --pools) {
    const Type* type = metadata_.find(record.varint());
    const size_t entries = record.count();
    if (type == nullptr && entries > 0) throw Damage("a pool has a type that the metadata lacks");
    if (entries > 0) pools_[type->index].add_all(record, *type, entries);
  }
  if (record.remaining() > 0) throw Damage("the constants end before their record does");
}

Value Pools::find(const Type& type, uint64_t key) const {
  const uint32_t position = of(type).find(key);
  return position == Pool::absent ? Value() : Value(*this, type, of(type).value_at(position));
}

bool Pools::has_text(const Type& type, std::string_view text) const {
  const Pool& pool = of(type);
  for (uint32_t i = 0; i < pool.size(); ++i) {
    if (Value(*this, type, pool.value_at(i)).text() == text) return true;
  }
  return false;
}

Value Pools::value_of(const Field& field, Cursor cursor) const {
  if (field.array) return {};
  return field.pooled ? find(*field.type, cursor.varint()) : Value(*this, *field.type, cursor.at());
}

std::vector<Value> Pools::prefetch_values(const Type& type,
                                          std::span<const uint32_t> positions) const {
  std::vector<Value> values;
  values.reserve(positions.size());
  for (const uint32_t position : positions) {
    const char* value = of(type).value_at(position);
    prefetch(value);
    prefetch(value + 48);  // Within the chunk's padding.
    values.emplace_back(*this, type, value);
  }
  return values;
}

void Pools::count_long_read(size_t bytes) const {
  const uint64_t limit = max_rereads * chunk_.size();
  if (long_read_bytes_.fetch_add(bytes, std::memory_order_relaxed) + bytes > limit)
    throw_past_limit(limit, "bytes in the long constants that one chunk cites again and again");
}

Cursor Value::cursor() const { return {at_, pools_->end()}; }

Cursor Value::cursor_at(std::string_view field_name) const {
  const Field* field = type_->find(field_name);
  return field == nullptr ? Cursor(at_, at_) : cursor_at(*field);
}

Cursor Value::cursor_at(const Field& own_field) const {
  Cursor at = cursor();
  for (const Field* before = type_->fields.data(); before != &own_field; ++before)
    skip_field(at, *before);
  pools_->count_read(static_cast<size_t>(at.at() - at_));
  return at;
}

Value Value::operator[](const Field& own_field) const {
  return pools_->value_of(own_field, cursor_at(own_field));
}

Value Value::operator[](std::string_view field_name) const {
  const Field* field = *this ? type_->find(field_name) : nullptr;
  return field == nullptr ? Value() : (*this)[*field];
}

int64_t signed_value(const Type& type, uint64_t bits) {
  if (type.encoding == Encoding::int8) return static_cast<int8_t>(bits);
  if (type.encoding == Encoding::int16) return static_cast<int16_t>(bits);
  return type.encoding == Encoding::int32 ? static_cast<int32_t>(bits) : static_cast<int64_t>(bits);
}

int64_t Value::number() const {
  if (!*this || type_->encoding > Encoding::int64) return 0;
  return signed_value(*type_, type_->varints > 0 ? cursor().varint() : cursor().byte());
}

uint64_t unsigned_value(const Type& type, uint64_t bits) {
  if (type.encoding == Encoding::int8) return static_cast<uint8_t>(bits);
  if (type.encoding == Encoding::int16) return static_cast<uint16_t>(bits);
  return type.encoding == Encoding::int32 ? static_cast<uint32_t>(bits) : bits;
}

uint64_t Value::unsigned_number() const {
  return *this ? unsigned_value(*type_, static_cast<uint64_t>(number())) : 0;
}

bool Value::lacks(std::string_view field_name) const {
  const Field* field = *this ? type_->find(field_name) : nullptr;
  if (field == nullptr || !field->pooled || field->array) return false;
  const uint64_t key = cursor_at(*field).varint();
  return key != 0 && !pools_->find(*field->type, key);
}

Value Value::string() const {
  constexpr int most_hops = 8;  // Constants can refer to each other in a ring.
  Value value = *this;
  for (int hop = 0; value && hop <= most_hops; ++hop) {
    const Type& type = value.type();
    if (type.encoding == Encoding::string) {
      Cursor at = value.cursor();
      if (static_cast<StringTag>(at.byte()) != StringTag::pooled) return value;
      value = pools_->find(type, at.varint());
    } else if (type.fields.size() == 1) {
      value = pools_->value_of(type.fields[0], value.cursor());
    } else {
      value = type.name_field == nullptr ? Value() : value[*type.name_field];
    }
  }
  return {};
}

std::string_view Value::text(std::string& scratch) const {
  const Value found = string();
  if (!found) return {};
  Cursor at = found.cursor();
  const std::string_view text = read_string(at, scratch);
  pools_->count_read(text.size());
  return text;
}

std::string Value::text() const {
  std::string scratch;
  return std::string(text(scratch));
}

}  // namespace profconv::jfr
