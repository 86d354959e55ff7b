#include "formats/jfr/read/samples/frame_reader.h"

#include <algorithm>
#include <ranges>

#include "formats/jfr/wire/own_types.h"
#include "formats/jfr/wire/varint_scan.h"

namespace profconv::jfr {
namespace {

const Type* pooled_type(const Type* owner, std::string_view field_name) {
  const Field* field = owner == nullptr ? nullptr : owner->find(field_name);
  return field != nullptr && field->pooled && !field->array ? field->type : nullptr;
}

// Four integers: the method, the line, the bytecode index and the frame's type.
bool is_usual_frame(const Type& type) {
  return type.varints == 4 && type.fields[0].name == "method" &&
         type.fields[1].name == "lineNumber" && type.fields[2].name == "bytecodeIndex" &&
         type.fields[3].name == "type";
}

bool lacks_part(const Value& method) {
  return method.lacks("name") || method.lacks("type") || method["type"].lacks("name");
}

const Type& frame_type_of(const Type& trace_type) {
  const Field* frames = trace_type.find("frames");
  if (frames == nullptr || !frames->array || frames->pooled ||
      pooled_type(frames->type, "method") == nullptr) {
    throw Damage("its stack traces have no methods");
  }
  return *frames->type;
}

// In place of a key's type, this says that the rest of the key is a `FrameId`.
constexpr uint8_t decoded_mark = 0x80;

}  // namespace

FrameReader::FrameReader(const Metadata& metadata, const Pools& pools, const Type& trace_type,
                         Batch& batch)
    : pools_(pools),
      batch_(batch),
      texts_(batch.tables.strings),
      frame_type_(&frame_type_of(trace_type)),
      method_type_(pooled_type(frame_type_, "method")),
      name_field_(method_type_->find("name")),
      class_field_(pooled_type(method_type_, "type") ? method_type_->find("type") : nullptr),
      descriptor_field_(method_type_->find("descriptor")),
      known_frames_(pools.of(*method_type_).size()) {
  source_type_ = metadata.find(source_type);
  if (const Type* type = metadata.find(address_type); type != nullptr && pools.of(*type).size() > 0)
    address_type_ = type;
  kind_type_ = pooled_type(frame_type_, "type");
  has_usual_frames_ = is_usual_frame(*frame_type_);
  // "Native" means C code if the writer also has a "Kernel" type, and a native Java method if not.
  native_means_c_ = kind_type_ != nullptr && pools.has_text(*kind_type_, "Kernel");
  // Where methods have files, a line may be all that tells anonymous functions apart.
  if (batch.needs().detail.lines || source_type_ != nullptr) needed_fields_ = 2;
  if (batch.needs().detail.jvm_details) needed_fields_ = 3;

  std::vector<FrameKind> kinds;
  for (uint64_t key = 0; key < same_types_.size(); ++key) {
    kinds.push_back(batch.needs().detail.kept_kind(kind_of(key)));
    same_types_[key] =
        static_cast<uint8_t>(std::find(kinds.begin(), kinds.end(), kinds.back()) - kinds.begin());
  }
}

void FrameReader::read_keys(Cursor cursor, std::span<FrameKey> keys) {
  if (keys.size() + VarintScan::spare_ends > ends_.size())
    ends_.resize(2 * keys.size() + VarintScan::spare_ends);
  if (has_usual_frames_ && VarintScan::fastest.find_ends_of_fours(cursor.at(), cursor.remaining(),
                                                                  keys.size(), ends_.data())) {
    keys = keys.first(needed_fields_ == 1   ? read_usual_keys<1>(cursor, keys)
                      : needed_fields_ == 2 ? read_usual_keys<2>(cursor, keys)
                                            : read_usual_keys<3>(cursor, keys));
  }
  for (FrameKey& key : std::views::reverse(keys)) key = key_by_decoding(cursor);
}

// The hottest code in a conversion. Gives the number of frames that are left.
template <int NeededFields>
size_t FrameReader::read_usual_keys(Cursor& cursor, std::span<FrameKey> keys) {
  constexpr ptrdiff_t least_with_nine_bytes = 12;
  const char* const start = cursor.at();
  const char* at = start;
  const uint32_t* end = ends_.data();
  for (size_t left = keys.size(); left > 0; --left) {
    const char* const last = start + *end++;
    const uint64_t word = load_word(at);
    uint64_t field_ends = ~word & more_bits >> 8U;  // One byte is to hold the type.
    for (int field = 1; field < NeededFields; ++field) field_ends &= field_ends - 1;
    if (field_ends == 0 || last + 1 - at >= least_with_nine_bytes ||
        static_cast<uint8_t>(last[-1]) >= 0x80) [[unlikely]] {
      cursor = Cursor(at, pools_.end());
      keys[left - 1] = key_by_decoding(cursor);
      if (cursor.at() != last + 1) return left - 1;
    } else {
      keys[left - 1] =
          (word & mask_through(field_ends)) << 8U | same_types_[static_cast<uint8_t>(*last)];
    }
    at = last + 1;
  }
  return 0;
}

FrameKey FrameReader::key_by_decoding(Cursor& cursor) {
  return FrameKey{index_of(read_frame(cursor))} << 8U | decoded_mark;
}

void FrameReader::find_frames(std::span<const FrameKey> keys, std::span<FrameId> frames) {
  constexpr size_t ahead = 24;
  std::vector<size_t> unknown;
  for (size_t i = 0; i < std::min(ahead, keys.size()); ++i) known_frames_.prefetch(keys[i]);
  for (size_t i = 0; i < keys.size(); ++i) {
    if (i + ahead < keys.size()) known_frames_.prefetch(keys[i + ahead]);
    const bool is_decoded = (keys[i] & 0xFFU) == decoded_mark;
    frames[i] = is_decoded ? id_at<FrameId>(keys[i] >> 8U) : known_frames_.find(keys[i]);
    if (frames[i] == FrameId::none) unknown.push_back(i);
  }
  if (unknown.empty()) return;

  std::vector<StoredFrame> stored;
  stored.reserve(unknown.size());
  for (const size_t i : unknown) stored.push_back(decode(keys[i]));
  prefetch_methods(stored);
  for (size_t number = 0; number < unknown.size(); ++number) {
    const size_t i = unknown[number];
    frames[i] = known_frames_.find(keys[i]);  // It may be among them twice.
    if (frames[i] != FrameId::none) continue;
    frames[i] = batch_.new_frame(frame(stored[number]));
    known_frames_.add(keys[i], frames[i]);
  }
}

// From a frame to its names there are a dozen cache misses in a row. Here those of all frames
// overlap.
void FrameReader::prefetch_methods(std::span<const StoredFrame> frames) {
  std::vector<uint64_t> keys;
  const auto prefetch_field = [&](const std::vector<Value>& owners, const Field* field,
                                  PoolCache<StringId>& cache) -> std::vector<Value> {
    if (field == nullptr || !field->pooled || field->array) return {};
    keys.clear();
    for (const Value& owner : owners) keys.push_back(owner.cursor_at(*field).varint());
    return cache.prefetch(pools_, *field->type, keys);
  };
  for (const StoredFrame& stored : frames) keys.push_back(stored.method);
  const std::vector<Value> methods = java_methods_.prefetch(pools_, *method_type_, keys);
  prefetch_field(methods, name_field_, method_names_);
  const std::vector<Value> classes = prefetch_field(methods, class_field_, class_names_);
  // The name of a class is a symbol, like that of a method.
  if (!classes.empty()) prefetch_field(classes, class_field_->type->name_field, method_names_);
}

FrameReader::StoredFrame FrameReader::decode(FrameKey key) {
  uint64_t rest = key >> 8U;
  // A field that the key lacks reads as 0.
  const auto next_field = [&] {
    const uint64_t mask = mask_through(~rest & more_bits);
    const RawVarint field{rest & mask};
    rest >>= std::bit_width(mask);
    return field.value();
  };
  return {next_field(), next_field(), next_field(), key & 0xFFU};
}

FrameId FrameReader::read_frame(Cursor& cursor) {
  if (has_usual_frames_)
    return batch_.frame(
        frame({cursor.varint(), cursor.varint(), cursor.varint(), cursor.varint()}));
  StoredFrame stored;
  for (const Field& field : frame_type_->fields) {
    if (!field.is_varint()) {
      skip_field(cursor, field);
      continue;
    }
    const uint64_t number = cursor.varint();
    if (field.name == "method") stored.method = number;
    if (field.name == "lineNumber") stored.line = number;
    if (field.name == "bytecodeIndex") stored.bytecode_index = number;
    if (field.name == "type") stored.type = number;
  }
  return batch_.frame(frame(stored));
}

Frame FrameReader::frame(const StoredFrame& stored) {
  const FrameKind kind = kind_of(stored.type);
  const bool is_native = without_tier(kind) != FrameKind::managed;
  const Method method = (is_native ? native_methods_ : java_methods_)
                            .get(pools_, *method_type_, stored.method, [&](const Value& value) {
                              return read_method(value, stored.method, is_native);
                            });
  return {method.function, method.kind.value_or(kind), static_cast<int32_t>(stored.line),
          static_cast<int32_t>(stored.bytecode_index)};
}

FrameId FrameReader::method_frame(const Type& type, uint64_t key) {
  if (&type != method_type_) throw Damage("one of its fields has an odd type");
  const Method method = java_methods_.get(
      pools_, type, key, [&](const Value& value) { return read_method(value, key, false); });
  return batch_.frame({method.function, method.kind.value_or(FrameKind::managed)});
}

FrameKind FrameReader::kind_of(uint64_t type_key) {
  if (kind_type_ == nullptr) return FrameKind::managed;
  return kinds_.get(pools_, *kind_type_, type_key, [&](const Value& type) {
    const std::string_view name = type.text(scratch_);
    if (name == "Interpreted") return FrameKind::interpreted;
    if (name == "JIT compiled") return FrameKind::compiled;
    if (name == "C1 compiled") return FrameKind::compiled_c1;
    if (name == "Inlined") return FrameKind::inlined;
    if (name == "Native") return native_means_c_ ? FrameKind::native : FrameKind::managed_native;
    if (name == "C++") return FrameKind::cpp;
    return name == "Kernel" ? FrameKind::kernel : FrameKind::managed;
  });
}

StringId FrameReader::text_of(const Value& method, const Field* field, PoolCache<StringId>& cache) {
  if (!method || field == nullptr) return StringId::empty;
  if (!field->pooled || field->array) return texts_.intern(method[*field]);
  return cache.get(pools_, *field->type, method.cursor_at(*field).varint(),
                   [&](const Value& value) { return texts_.intern(value); });
}

FrameReader::Method FrameReader::read_method(const Value& method, uint64_t key, bool is_native) {
  const auto string_of = [&](const Value& value) { return texts_.intern(value); };
  Function function{.name = text_of(method, name_field_, method_names_)};
  // For C code the class stands for the library.
  (is_native ? function.module : function.owner) = text_of(method, class_field_, class_names_);
  if (!is_native && batch_.needs().detail.jvm_details)
    function.signature = text_of(method, descriptor_field_, descriptors_);
  const bool has_both =
      function.name != StringId::empty && (is_native || function.owner != StringId::empty);
  const bool is_nameless = !has_both && (method ? lacks_part(method) : key != 0);
  if (function.name == StringId::empty && (is_nameless || function.owner == StringId::empty)) {
    function.name = batch_.string(unknown_method_name);
  }

  std::optional<FrameKind> kind;
  if (const Value source = source_type_ == nullptr ? Value() : pools_.find(*source_type_, key)) {
    function.module = string_of(source["module"]);
    function.file = string_of(source["file"]);
    function.start_line = static_cast<int32_t>(source["startLine"].number());
    kind = named(frame_kind_names, source["kind"].text(scratch_), FrameKind::unknown);
  }
  if (const Value address = has_addresses() ? pools_.find(*address_type_, key) : Value()) {
    const Value mapping = address["mapping"];
    function.address = batch_.tables.addresses.intern(
        {string_of(mapping["path"]), string_of(mapping["buildId"]),
         address["address"].unsigned_number(), mapping["start"].unsigned_number(),
         mapping["end"].unsigned_number(), mapping["fileOffset"].unsigned_number()});
  }
  // A method that the pool lacks is not remembered, so it comes here again and again.
  const FunctionId id = method ? batch_.new_function(function) : batch_.function(function);
  if (is_nameless) nameless_.insert(id);
  return {id, kind};
}

}  // namespace profconv::jfr
