#include "formats/jfr/read/samples/stack_reader.h"

#include <algorithm>

#include "formats/jfr/wire/own_types.h"

namespace profconv::jfr {
namespace {

bool is_usual_trace(const Type& type) {
  const Field& flag = type.fields.front();
  return type.fields.size() == 2 && flag.name == "truncated" && !flag.pooled && !flag.array &&
         flag.type->encoding == Encoding::boolean;
}

}  // namespace

StackReader::StackReader(const Metadata& metadata, const Pools& pools, const Type& type,
                         Batch& batch)
    : pools_(pools),
      type_(type),
      pool_(pools.of(type)),
      callee_type_(metadata.find(callee_type)),
      batch_(batch),
      frames_(metadata, pools, type, batch),
      has_usual_fields_(is_usual_trace(type)),
      builder_(frames_, batch.tables.stacks, pool_.size()) {
  stacks_.resize(pool_.size(), {});
}

std::optional<StackId> StackReader::stack(uint64_t key) {
  const uint32_t position = pool_.find(key);
  if (position == Pool::absent) return key == 0 ? std::optional(batch_.no_stack()) : std::nullopt;
  if (stacks_[position].id == StackId::root) {
    wanted_.assign(1, position);
    read_wanted();
  }
  return stacks_[position].id;
}

StackId StackReader::with_leaf(uint64_t key, FrameId leaf) {
  const uint32_t position = pool_.find(key);
  if (position == Pool::absent) return batch_.stack(batch_.no_stack(), leaf);
  KnownStack& known = stacks_[position];
  if (known.leaf != leaf) known = {known.id, leaf, batch_.stack(known.id, leaf)};
  return known.with_leaf;
}

FrameId StackReader::callee(uint64_t stack_key, const Type& method_type, uint64_t method_key) {
  const Value whole = callee_type_ == nullptr ? Value() : pools_.find(*callee_type_, stack_key);
  if (!whole) return frames_.method_frame(method_type, method_key);
  Cursor frame = whole.cursor();
  return frames_.read_frame(frame);
}

bool StackReader::lacks_name(StackId stack) {
  if (!frames_.lacks_any_name()) return false;
  const Tables& tables = batch_.tables;
  while (lacks_name_.size() <= index_of(stack)) {
    const auto next = id_at<StackId>(lacks_name_.size());
    lacks_name_.push_back(lacks_name_[index_of(tables.stacks.parent_of(next))] ||
                          frames_.lacks_name(tables.frames[tables.stacks.last_of(next)].function));
  }
  return lacks_name_[index_of(stack)];
}

void StackReader::read_ahead(std::span<const uint64_t> keys) {
  wanted_ = pool_.find_all(keys);
  for (const uint32_t position : wanted_) prefetch(&stacks_[position]);
  std::erase_if(wanted_, [&](uint32_t position) { return stacks_[position].id != StackId::root; });
  if (wanted_.empty()) return;
  try {
    read_wanted();
  } catch (const Damage&) {
    return;  // The event that asks for the stack will meet it again.
  }
}

void StackReader::read_wanted() {
  // Far enough ahead to hide the wait, and not so far that the processor has to queue the loads.
  constexpr size_t ahead = 4;
  builder_.clear();
  for (size_t i = 0; i < wanted_.size() + ahead; ++i) {
    if (i < wanted_.size()) pool_.prefetch_value(wanted_[i]);
    if (i >= ahead) add_stack(wanted_[i - ahead]);
  }
  const std::span<const StackId> built = builder_.build();
  for (size_t i = 0; i < built.size(); ++i) stacks_[wanted_[i]].id = built[i];
  if (frames_.has_addresses()) {
    for (const uint32_t position : wanted_)
      stacks_[position].id = late_names_.named(stacks_[position].id);
  }
}

void StackReader::add_stack(uint32_t position) {
  const Value trace(pools_, type_, pool_.value_at(position));
  Cursor cursor = has_usual_fields_ ? trace.cursor() : trace.cursor_at("frames");
  const bool is_truncated =
      has_usual_fields_ ? cursor.byte() != 0 : trace["truncated"].number() != 0;
  const size_t depth = cursor.count();
  const StackId root = depth == 0     ? batch_.no_stack()
                       : is_truncated ? batch_.truncated()
                                      : StackId::root;
  builder_.add(root, cursor, depth);
}

}  // namespace profconv::jfr
