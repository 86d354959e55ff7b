// Turns a chunk's stack traces into a batch's stacks, each at its first use.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "formats/jfr/pool_cache.h"
#include "libconvert/query/batch.h"

namespace profconv::jfr {

inline constexpr std::string_view unknown_method_name = "[unknown]";

class StackReader {
 public:
  // `type` is that of the events' stackTrace fields.
  StackReader(const Metadata& metadata, const Pools& pools, const Type& type, Batch& batch);

  // Nothing if the key names a stack that the chunk lacks.
  std::optional<StackId> stack(uint64_t key) {
    const StackId found = stacks_.get(pools_, type_, key, [&](const Value& trace) {
      return trace ? read(trace) : key == 0 ? batch_.no_stack() : StackId::root;
    });
    return found == StackId::root ? std::nullopt : std::optional(found);
  }

  // Only a hint: stacks lie all over a large chunk, and each would cost several cache misses.
  void prefetch(std::span<const uint64_t> keys) const;

  size_t take_read_count() { return std::exchange(read_count_, 0); }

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
  struct Memo {
    uint64_t bytes = UINT64_MAX;
    FrameId frame{};
  };

  StackId read(const Value& trace);
  void read_usual_frames(Cursor cursor);
  FrameId read_any_frame(Cursor& cursor);
  FrameId frame(const StoredFrame& stored);
  FrameKind kind_of(uint64_t type_key);
  Method read_method(const Value& method, uint64_t key, bool is_native);

  const Pools& pools_;
  const Type& type_;
  Batch& batch_;
  const Type* frame_type_ = nullptr;
  const Type* method_type_ = nullptr;
  const Type* kind_type_ = nullptr;
  const Type* source_type_ = nullptr;
  bool has_usual_frames_ = false;
  bool native_means_c_ = false;

  PoolCache<StackId> stacks_;
  PoolCache<FrameKind> kinds_;
  PoolCache<Method> java_methods_;
  PoolCache<Method> native_methods_;
  PoolCache<StringId> class_names_;
  std::array<uint8_t, 128> same_types_{};  // For each small type key, the first of its kind.
  std::vector<Memo> memos_;
  std::vector<FrameId> frames_;
  size_t read_count_ = 0;
  std::string scratch_;
};

}  // namespace profconv::jfr
