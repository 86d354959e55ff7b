#include "formats/jfr/stack_reader.h"

#include <algorithm>
#include <ranges>

#include "formats/jfr/own_types.h"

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

}  // namespace

StackReader::StackReader(const Metadata& metadata, const Pools& pools, const Type& type,
                         Batch& batch)
    : pools_(pools), type_(type), batch_(batch), source_type_(metadata.find(source_type)) {
  const Field* frames = type.find("frames");
  if (frames != nullptr && frames->array && !frames->pooled) frame_type_ = frames->type;
  method_type_ = pooled_type(frame_type_, "method");
  if (method_type_ == nullptr) throw Damage("its stack traces have no methods");
  kind_type_ = pooled_type(frame_type_, "type");
  has_usual_frames_ = is_usual_frame(*frame_type_);
  // To a writer that knows no kernel frames, "Native" is a Java method.
  native_means_c_ = kind_type_ != nullptr && pools.has_text(*kind_type_, "Kernel");
  const uint32_t memos_per_method = batch.needs().detail.lines ? 8 : 4;
  memos_.resize(std::bit_ceil(
      std::clamp(pools.of(*method_type_).size() * memos_per_method, 256U, 1U << 17U)));

  std::vector<FrameKind> kinds;
  for (uint64_t key = 0; key < same_types_.size(); ++key) {
    kinds.push_back(batch.needs().detail.tiers ? kind_of(key) : without_tier(kind_of(key)));
    same_types_[key] =
        static_cast<uint8_t>(std::find(kinds.begin(), kinds.end(), kinds.back()) - kinds.begin());
  }
}

void StackReader::prefetch(std::span<const uint64_t> keys) const {
  constexpr uint32_t cached_stacks = 8192;
  constexpr ptrdiff_t usual_stack_bytes = 640;
  const Pool& pool = pools_.of(type_);
  if (pool.size() <= cached_stacks) return;
  for (const uint64_t key : keys) pool.prefetch(key);
  for (const uint64_t key : keys) {
    const uint32_t position = pool.find(key);
    if (position == Pool::absent) continue;
    stacks_.prefetch(position);
    const char* value = pool.value_at(position);
    for (ptrdiff_t at = 0; at < std::min(usual_stack_bytes, pools_.end() - value); at += 64)
      __builtin_prefetch(value + at);
  }
}

StackId StackReader::read(const Value& trace) {
  ++read_count_;
  Cursor cursor = trace.cursor_at("frames");
  frames_.resize(cursor.count());  // Callers first; the file has them last.
  if (frames_.empty()) return batch_.no_stack();
  if (has_usual_frames_) {
    read_usual_frames(cursor);
  } else {
    for (FrameId& frame : std::views::reverse(frames_)) frame = read_any_frame(cursor);
  }
  const StackId root = trace["truncated"].number() != 0 ? batch_.truncated() : StackId::root;
  return batch_.tables.stacks.intern_all(root, frames_.begin(), frames_.end());
}

// The hottest code in a conversion. Most frames fit in one word, and are then known by those of
// its bytes that the query can tell apart, with no decoding at all. The frames were checked
// against the end of their record when the pool was indexed.
void StackReader::read_usual_frames(Cursor cursor) {
  const Detail& detail = batch_.needs().detail;
  const bool needs_line = detail.lines;
  const bool needs_index = detail.jvm_details;
  Memo* const memos = memos_.data();
  const auto memo_shift = static_cast<unsigned>(64 - std::countr_zero(memos_.size()));
  const char* at = cursor.at();
  for (FrameId& frame : std::views::reverse(frames_)) {
    const uint64_t word = load_word(at);
    const uint64_t method_end = ~word & more_bits;
    const uint64_t line_end = method_end & (method_end - 1);
    const uint64_t index_end = line_end & (line_end - 1);
    const auto type_at = static_cast<size_t>(std::countr_zero(index_end)) / 8 + 1;
    const auto type = static_cast<uint8_t>(at[type_at]);
    if (type_at >= sizeof word || type >= same_types_.size()) {
      Cursor rest(at, pools_.end());
      frame = read_any_frame(rest);
      at = rest.at();
      continue;
    }
    const uint64_t last_end = needs_index ? index_end : needs_line ? line_end : method_end;
    const uint64_t bytes = (word & mask_through(last_end)) << 8U | same_types_[type];
    Memo& memo = memos[bytes * golden_ratio >> memo_shift];
    if (memo.bytes != bytes) {
      Cursor rest(at, pools_.end());
      memo = {bytes, read_any_frame(rest)};
    }
    frame = memo.frame;
    at += type_at + 1;
  }
}

FrameId StackReader::read_any_frame(Cursor& cursor) {
  if (has_usual_frames_)
    return frame({cursor.varint(), cursor.varint(), cursor.varint(), cursor.varint()});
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
  return frame(stored);
}

FrameId StackReader::frame(const StoredFrame& stored) {
  const FrameKind kind = kind_of(stored.type);
  const bool is_native = without_tier(kind) != FrameKind::managed;
  const Method method = (is_native ? native_methods_ : java_methods_)
                            .get(pools_, *method_type_, stored.method, [&](const Value& value) {
                              return read_method(value, stored.method, is_native);
                            });
  return batch_.frame({method.function, method.kind.value_or(kind),
                       static_cast<int32_t>(stored.line),
                       static_cast<int32_t>(stored.bytecode_index)});
}

FrameKind StackReader::kind_of(uint64_t type_key) {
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

StackReader::Method StackReader::read_method(const Value& method, uint64_t key, bool is_native) {
  const auto string_of = [&](const Value& value) { return batch_.string(value.text(scratch_)); };
  Function function{.name = string_of(method["name"])};
  if (const Type* class_type = pooled_type(method ? method_type_ : nullptr, "type")) {
    // For C code the class stands for the library.
    (is_native ? function.module : function.owner) =
        class_names_.get(pools_, *class_type, method.cursor_at("type").varint(), string_of);
  }
  if (!is_native && batch_.needs().detail.jvm_details)
    function.signature = string_of(method["descriptor"]);
  if (function.name == StringId::empty && function.owner == StringId::empty) {
    function.name = batch_.string(unknown_method_name);
  }

  std::optional<FrameKind> kind;
  if (const Value source = source_type_ == nullptr ? Value() : pools_.find(*source_type_, key)) {
    function.module = string_of(source["module"]);
    function.file = string_of(source["file"]);
    function.start_line = static_cast<int32_t>(source["startLine"].number());
    kind = named(frame_kind_names, source["kind"].text(scratch_), FrameKind::unknown);
  }
  return {batch_.function(function), kind};
}

}  // namespace profconv::jfr
