// Gathers the constants that one chunk's events use, and gives their keys.
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "formats/jfr/write/schema.h"
#include "libconvert/model/id_cache.h"
#include "libconvert/model/tables.h"

namespace profconv::jfr {

class PoolWriter {
 public:
  explicit PoolWriter(const Tables& tables);

  uint64_t metric(MetricId id);
  uint64_t labels(LabelSetId id);
  uint64_t thread(ThreadId id);
  uint64_t stack(StackId id);
  struct Call {
    uint64_t callers = 0;  // A stack.
    uint64_t method = 0;
  };
  // A stack as the JDK has it for a traced call: without the method, which has a field of its own.
  Call traced_call(StackId id);
  uint64_t java_class(StringId name);
  uint64_t thread_state(const std::string& name);

  // The body of the checkpoint record.
  [[nodiscard]] Encoder encode(int64_t ticks) const;

 private:
  struct Entries {
    Encoder bytes;
    uint64_t count = 0;
  };

  // Starts an entry, whose value the caller adds.
  Encoder& entry(TypeId type, uint64_t key);
  Encoder label_text(StringId id);
  uint64_t symbol(std::string_view text);
  uint64_t method(FunctionId id, FrameKind kind);
  uint64_t mapping_of(BinaryAddress address);
  void add_stack(uint64_t key, StackId id);
  const std::string& frame_bytes(FrameId id);
  [[nodiscard]] bool is_marker(StackId stack, std::string_view name) const;

  const Tables& tables_;
  std::map<TypeId, Entries> pools_;
  std::unordered_map<std::string_view, uint64_t> symbols_;
  std::set<MetricId> metrics_;
  std::unordered_map<StringId, uint64_t> pooled_strings_;
  std::set<LabelSetId> label_sets_;
  std::map<std::string, uint64_t> states_;
  std::unordered_map<StringId, uint64_t> classes_;
  std::map<std::pair<FunctionId, FrameKind>, uint64_t> methods_;
  std::map<BinaryAddress, uint64_t> mappings_;
  std::unordered_map<FrameId, std::string> frames_;
  std::unordered_map<StackId, uint64_t> stacks_;
  std::unordered_map<StackId, Call> calls_;
  uint64_t last_stack_key_ = 0;
  IdCache<ThreadId, uint64_t> threads_;
  std::set<int64_t> thread_keys_;
};

}  // namespace profconv::jfr
