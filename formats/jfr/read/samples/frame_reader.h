// Turns the frames of a chunk's stack traces, and the methods that they name, into a batch's.
#pragma once

#include <array>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "formats/jfr/read/samples/frame_keys.h"
#include "formats/jfr/wire/long_texts.h"
#include "formats/jfr/wire/pool_cache.h"
#include "libconvert/pipeline/batch.h"

namespace profconv::jfr {

inline constexpr std::string_view unknown_method_name = "[unknown]";

class FrameReader {
 public:
  // Throws `Damage` unless `trace_type` has frames with methods.
  FrameReader(const Metadata& metadata, const Pools& pools, const Type& trace_type, Batch& batch);

  // Fills `keys`, callers first; the file has the leaf first. `cursor` is just past the frame
  // count.
  void read_keys(Cursor cursor, std::span<FrameKey> keys);
  // Sets each of `frames` to the frame for that one of `keys`.
  void find_frames(std::span<const FrameKey> keys, std::span<FrameId> frames);
  // Reads one frame, and moves past it.
  FrameId read_frame(Cursor& cursor);
  // A Java method that an event names beside its stack.
  FrameId method_frame(const Type& type, uint64_t key);

  [[nodiscard]] bool has_addresses() const { return address_type_ != nullptr; }

  // Whether the chunk lacks the method of a frame that was read, or its class or name.
  [[nodiscard]] bool lacks_any_name() const { return !nameless_.empty(); }
  [[nodiscard]] bool lacks_name(FunctionId function) const { return nameless_.contains(function); }

 private:
  struct StoredFrame {
    uint64_t method = 0;
    uint64_t line = 0;
    uint64_t bytecode_index = 0;
    uint64_t type = 0;
  };
  struct Method {
    FunctionId function{};
    std::optional<FrameKind> kind{};  // Where the frame's type cannot tell.
  };

  template <int NeededFields>
  size_t read_usual_keys(Cursor& cursor, std::span<FrameKey> keys);
  FrameKey key_by_decoding(Cursor& cursor);
  static StoredFrame decode(FrameKey key);
  void prefetch_methods(std::span<const StoredFrame> frames);
  Frame frame(const StoredFrame& stored);
  FrameKind kind_of(uint64_t type_key);
  StringId text_of(const Value& method, const Field* field, PoolCache<StringId>& cache);
  Method read_method(const Value& method, uint64_t key, bool is_native);

  const Pools& pools_;
  Batch& batch_;
  LongTexts texts_;
  const Type* frame_type_;
  const Type* method_type_;
  const Field* name_field_;  // These three are the method's, and may be null.
  const Field* class_field_;
  const Field* descriptor_field_;
  const Type* kind_type_ = nullptr;
  const Type* source_type_ = nullptr;
  const Type* address_type_ = nullptr;  // Null if the chunk has no address.
  bool has_usual_frames_ = false;
  bool native_means_c_ = false;
  int needed_fields_ = 1;  // Of the method, the line and the bytecode index.

  PoolCache<FrameKind> kinds_;
  PoolCache<Method> java_methods_;
  PoolCache<Method> native_methods_;
  PoolCache<StringId> method_names_;
  PoolCache<StringId> class_names_;
  PoolCache<StringId> descriptors_;
  std::set<FunctionId> nameless_;
  std::array<uint8_t, 128> same_types_{};  // For each small type key, the first of its kind.
  KnownFrames known_frames_;
  std::vector<uint32_t> ends_;  // Of a stack's frames, from its start.
  std::string scratch_;
};

}  // namespace profconv::jfr
