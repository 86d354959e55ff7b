// Turns a chunk's stack traces into a batch's stacks, each at its first use.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "formats/jfr/read/samples/frame_reader.h"
#include "formats/jfr/read/samples/late_names.h"
#include "formats/jfr/read/samples/stack_builder.h"

namespace profconv::jfr {

class StackReader {
 public:
  // `type` is that of the events' stackTrace fields.
  StackReader(const Metadata& metadata, const Pools& pools, const Type& type, Batch& batch);

  // Nothing if the key names a stack that the chunk lacks.
  std::optional<StackId> stack(uint64_t key);

  // That stack, or `[no stack]`, with one more frame. Call `stack` first.
  StackId with_leaf(uint64_t key, FrameId leaf);

  // Reads the stacks that will soon be asked for. They are scattered over a large chunk, and
  // reading them together lets their cache misses overlap.
  void read_ahead(std::span<const uint64_t> keys);

  // The frame of a traced method, which the JDK leaves out of the stack with that key.
  FrameId callee(uint64_t stack_key, const Type& method_type, uint64_t method_key);

  // Whether the chunk lacks the name of a frame in it.
  bool lacks_name(StackId stack);

 private:
  struct KnownStack {
    StackId id;  // The root stands for "not yet".
    // What `with_leaf` last gave. A stack mostly allocates one class, and this saves a search.
    FrameId leaf;
    StackId with_leaf;
  };

  void read_wanted();
  void add_stack(uint32_t position);

  const Pools& pools_;
  const Type& type_;
  const Pool& pool_;
  const Type* callee_type_;
  Batch& batch_;
  FrameReader frames_;
  bool has_usual_fields_;

  PodVector<KnownStack> stacks_;  // By position in the pool.
  std::vector<uint32_t> wanted_;
  StackBuilder builder_;
  LateNames late_names_{batch_};
  std::vector<bool> lacks_name_{false};  // By stack, as far as it was asked for.
};

}  // namespace profconv::jfr
