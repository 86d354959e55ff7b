#include "formats/jfr/write/pool_writer.h"

#include "formats/jfr/wire/header.h"
#include "formats/jfr/wire/own_types.h"
#include "formats/shared/long_text_cache.h"

namespace profconv::jfr {
namespace {

constexpr std::string_view no_signature = "()V";

// jfrconv knows these by their numbers.
enum class FrameType { interpreted, compiled, inlined, native, cpp, kernel, compiled_c1 };
constexpr std::array<std::string_view, 7> frame_type_names{
    "Interpreted", "JIT compiled", "Inlined", "Native", "C++", "Kernel", "C1 compiled"};

// The frame type that says `kind` exactly, if there is one.
std::optional<FrameType> exact_type(FrameKind kind) {
  switch (kind) {
    case FrameKind::interpreted:
      return FrameType::interpreted;
    case FrameKind::compiled:
      return FrameType::compiled;
    case FrameKind::inlined:
      return FrameType::inlined;
    case FrameKind::compiled_c1:
      return FrameType::compiled_c1;
    case FrameKind::native:
      return FrameType::native;
    case FrameKind::cpp:
      return FrameType::cpp;
    case FrameKind::kernel:
      return FrameType::kernel;
    default:
      return std::nullopt;
  }
}

// Readers show a frame's class only if its type is one of Java's.
FrameType nearest_type(FrameKind kind, const Function& function) {
  const bool is_java = function.owner != StringId::empty;
  if (is_java && without_tier(kind) != FrameKind::managed) return FrameType::compiled;
  return exact_type(kind).value_or(is_java ? FrameType::compiled : FrameType::native);
}

std::string_view alias_of(const Metric& metric, Weight weight) {
  for (const MetricAlias& alias : metric.aliases) {
    if (alias.weight == weight) return alias.name;
  }
  return {};
}

}  // namespace

PoolWriter::PoolWriter(const Tables& tables) : tables_(tables) {
  symbol(no_signature);  // The JDK reads an empty symbol as null if it comes first.
  for (size_t key = 0; key < frame_type_names.size(); ++key)
    entry(TypeId::frame_type, key).add(frame_type_names[key]);
}

Encoder& PoolWriter::entry(TypeId type, uint64_t key) {
  Entries& pool = pools_[type];
  ++pool.count;
  return pool.bytes.add(key);
}

uint64_t PoolWriter::metric(MetricId id) {
  const uint64_t key = uint64_t{index_of(id)} + 1;
  if (!metrics_.insert(id).second) return key;
  const Metric& metric = tables_.metric(id);
  entry(TypeId::metric, key)
      .add(metric.name, metric.unit, shape_names[static_cast<size_t>(metric.shape)],
           metric.has_count, metric.has_value)
      .add(metric.default_weight == Weight::value,
           metric.weight_as_default.value_or(metric.default_weight) == Weight::value)
      .add(metric.rank, metric.period, metric.decimals, metric.estimated_stacks)
      .add(alias_of(metric, Weight::count), alias_of(metric, Weight::value));
  return key;
}

// A label is repeated after each run of other labels, so its long texts are only cited.
Encoder PoolWriter::label_text(StringId id) {
  const std::string_view text = tables_.strings[id];
  if (text.size() <= short_text_bytes) return Encoder().add(text);
  const auto [found, is_new] = pooled_strings_.emplace(id, pooled_strings_.size() + 1);
  if (is_new) entry(TypeId::string, found->second).add(text);
  return Encoder().add(StringTag::pooled, found->second);
}

uint64_t PoolWriter::labels(LabelSetId id) {
  for (LabelSetId set = id; set != LabelSetId::none && label_sets_.insert(set).second;
       set = tables_.label_sets.parent_of(set)) {
    const Label label = tables_.labels[tables_.label_sets.last_of(set)];
    entry(TypeId::label, index_of(set))
        .add(tables_.label_sets.parent_of(set))
        .add_bytes(label_text(label.key).bytes())
        .add(label.kind == LabelKind::number)
        .add_bytes(label_text(label.text).bytes())
        .add(label.number)
        .add_bytes(label_text(label.unit).bytes());
  }
  return index_of(id);
}

uint64_t PoolWriter::thread(ThreadId id) {
  if (id == ThreadId::none) return 0;
  return threads_.get(id, [&] {
    // jfrconv shows the key as the thread's id, and holds it in an int.
    const Thread thread = tables_.threads[id];
    int64_t key = thread.file_id != 0 ? thread.file_id : thread.id;
    if (key <= 0 || key > INT32_MAX / 2 || !thread_keys_.insert(key).second)
      key = INT32_MAX - index_of(id);
    const std::string_view name = tables_.strings[thread.name];
    entry(TypeId::thread, static_cast<uint64_t>(key)).add(name, thread.id, name, thread.java_id);
    if (thread.process_name != StringId::empty || thread.process_id != 0) {
      entry(TypeId::process, static_cast<uint64_t>(key))
          .add(tables_.strings[thread.process_name], thread.process_id);
    }
    return static_cast<uint64_t>(key);
  });
}

uint64_t PoolWriter::thread_state(const std::string& name) {
  const auto [found, is_new] = states_.emplace(name, states_.size());
  if (is_new) entry(TypeId::thread_state, found->second).add(name);
  return found->second;
}

uint64_t PoolWriter::symbol(std::string_view text) {
  const auto [found, is_new] = symbols_.emplace(text, symbols_.size() + 1);
  // jfrconv takes no other encoding, even for an empty symbol.
  if (is_new)
    entry(TypeId::symbol, found->second).add(StringTag::utf8, text.size()).add_bytes(text);
  return found->second;
}

uint64_t PoolWriter::java_class(StringId name) {
  const auto [found, is_new] = classes_.emplace(name, classes_.size() + 1);
  if (is_new) entry(TypeId::java_class, found->second).add(0, symbol(tables_.strings[name]), 0, 0);
  return found->second;
}

uint64_t PoolWriter::method(FunctionId id, FrameKind kind) {
  const Function function = tables_.functions[id];
  const bool is_native = without_tier(kind) != FrameKind::managed;
  const bool says_all = exact_type(kind) && function.file == StringId::empty &&
                        function.start_line == 0 &&
                        (is_native ? function.owner : function.module) == StringId::empty;
  // A Java method is written once for all tiers, unless it needs a source entry, which holds the
  // kind.
  const FrameKind variant = says_all && !is_native ? FrameKind::compiled : kind;
  const auto [found, is_new] = methods_.emplace(std::pair(id, variant), methods_.size() + 1);
  if (!is_new) return found->second;

  const StringTable& strings = tables_.strings;
  const FrameType type = nearest_type(kind, function);
  const bool shows_module = type >= FrameType::native && type <= FrameType::kernel;
  const std::string_view signature = strings[function.signature];
  entry(TypeId::method, found->second)
      .add(java_class(shows_module ? function.module : function.owner),
           symbol(strings[function.name]))
      .add(symbol(signature.empty() ? no_signature : signature), 0, false);
  if (!says_all) {
    entry(TypeId::source, found->second)
        .add(frame_kind_names[static_cast<size_t>(kind)], strings[function.module],
             strings[function.file], function.start_line);
  }
  if (function.address != AddressId::none) {
    const BinaryAddress address = tables_.addresses[function.address];
    entry(TypeId::binary_address, found->second).add(mapping_of(address), address.address);
  }
  return found->second;
}

uint64_t PoolWriter::mapping_of(BinaryAddress address) {
  address.address = 0;
  const auto [found, is_new] = mappings_.emplace(address, mappings_.size() + 1);
  if (is_new) {
    entry(TypeId::mapping, found->second)
        .add(tables_.strings[address.path], tables_.strings[address.build_id])
        .add(address.mapping_start, address.mapping_end, address.file_offset);
  }
  return found->second;
}

const std::string& PoolWriter::frame_bytes(FrameId id) {
  std::string& bytes = frames_[id];
  if (!bytes.empty()) return bytes;
  const Frame frame = tables_.frames[id];
  const FrameType type = nearest_type(frame.kind, tables_.functions[frame.function]);
  return bytes =
             Encoder()
                 .add(method(frame.function, frame.kind), frame.line, frame.bytecode_index, type)
                 .bytes();
}

bool PoolWriter::is_marker(StackId stack, std::string_view name) const {
  return tables_.stacks.parent_of(stack) == StackId::root &&
         tables_.strings[tables_.functions[tables_.frames[tables_.stacks.last_of(stack)].function]
                             .name] == name;
}

uint64_t PoolWriter::stack(StackId id) {
  if (id == StackId::root || is_marker(id, no_stack_name)) return 0;
  const auto [found, is_new] = stacks_.emplace(id, last_stack_key_ + 1);
  if (is_new) add_stack(++last_stack_key_, id);
  return found->second;
}

PoolWriter::Call PoolWriter::traced_call(StackId id) {
  const StackId callers = id == StackId::root ? id : tables_.stacks.parent_of(id);
  if (callers == StackId::root) return {stack(id), 0};
  const auto [found, is_new] = calls_.try_emplace(id);
  if (!is_new) return found->second;
  // The stack gets a key of its own, as the method's line and kind are stored under that key too.
  const uint64_t key = ++last_stack_key_;
  add_stack(key, callers);
  const FrameId callee = tables_.stacks.last_of(id);
  const std::string& bytes = frame_bytes(callee);
  entry(TypeId::callee, key).add_bytes(bytes);
  const Frame frame = tables_.frames[callee];
  return found->second = {key, method(frame.function, frame.kind)};
}

void PoolWriter::add_stack(uint64_t key, StackId id) {
  Encoder frames;
  size_t depth = 0;
  StackId at = id;
  for (; at != StackId::root && (at == id || !is_marker(at, truncated_name));
       at = tables_.stacks.parent_of(at)) {
    frames.add_bytes(frame_bytes(tables_.stacks.last_of(at)));
    ++depth;
  }
  entry(TypeId::stack_trace, key).add(at != StackId::root, depth).add_bytes(frames.bytes());
}

Encoder PoolWriter::encode(int64_t ticks) const {
  Encoder body;
  body.add(checkpoint_record, ticks, 0, 0, 1,
           pools_.size());  // No duration, none before it, a flush.
  for (const auto& [type, entries] : pools_)
    body.add(type, entries.count).add_bytes(entries.bytes.bytes());
  return body;
}

}  // namespace profconv::jfr
