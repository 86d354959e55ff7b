#include "formats/jfr/stack_reader.h"

#include <algorithm>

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
  memos_.resize(std::bit_ceil(std::clamp(pools.of(*method_type_).size() * 4, 256U, 65536U)));
}

StackId StackReader::read(const Value& trace) {
  Cursor cursor = trace.cursor_at("frames");
  frames_.resize(cursor.count());
  if (frames_.empty()) return batch_.no_stack();
  for (FrameId& frame : frames_)
    frame = has_usual_frames_ ? read_usual_frame(cursor) : read_any_frame(cursor);
  StackId stack = trace["truncated"].number() != 0 ? batch_.truncated() : StackId::root;
  for (size_t i = frames_.size(); i-- > 0;) stack = batch_.stack(stack, frames_[i]);
  return stack;
}

// The hottest code in a conversion. Most frames fit in one word, and are then known by those of
// its bytes that the query can tell apart, with no decoding at all.
inline FrameId StackReader::read_usual_frame(Cursor& cursor) {
  const uint64_t word = load_word(cursor.at());
  const uint64_t method_end = ~word & more_bits;
  const uint64_t line_end = method_end & (method_end - 1);
  const uint64_t index_end = line_end & (line_end - 1);
  const uint64_t type_end = index_end & (index_end - 1);
  if (type_end == 0) return read_any_frame(cursor);

  const Detail& detail = batch_.needs().detail;
  const uint64_t last_end = detail.jvm_details ? index_end : detail.lines ? line_end : method_end;
  const uint64_t type_bytes = (word & mask_through(type_end)) >> (std::countr_zero(index_end) + 1);
  const uint64_t bytes = (word & mask_through(last_end)) | type_bytes
                                                               << (std::countr_zero(last_end) + 1);
  Memo& memo = memos_[hash_step(0, bytes) & (memos_.size() - 1)];
  if (memo.bytes == bytes) {
    cursor.advance(static_cast<size_t>(std::countr_zero(type_end)) / 8 + 1);
  } else {
    memo = {bytes, read_any_frame(cursor)};
  }
  return memo.frame;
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
