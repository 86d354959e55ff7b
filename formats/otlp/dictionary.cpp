#include "formats/otlp/dictionary.h"

#include <fmt/core.h>

#include "formats/otlp/format.h"

namespace profconv::otlp {
namespace {

bool is_in(int32_t index, size_t size, std::string_view what, Diagnostics& diagnostics) {
  if (static_cast<size_t>(index) < size) return true;
  if (index != 0) warn_undefined(diagnostics, what, static_cast<uint32_t>(index));
  return false;
}

// Empty for bytes that are all 0, which is how the protocol says "no id", and for more than an id.
std::string to_hex(std::string_view bytes) {
  std::string digits;
  constexpr size_t longest_id = 64;
  if (bytes.size() > longest_id || bytes.find_first_not_of('\0') == std::string_view::npos) {
    return digits;
  }
  for (const char byte : bytes) digits += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return digits;
}

FrameKind kind_of(std::string_view frame_type) {
  if (frame_type == "kernel") return FrameKind::kernel;
  const bool is_native = frame_type == "native" || frame_type == "go" || frame_type == "rust";
  return is_native ? FrameKind::native : FrameKind::managed;
}

}  // namespace

void Dictionary::read(FieldStream& fields, Diagnostics& diagnostics) {
  std::vector<wire::Location> locations;
  for (const uint64_t end = fields.enter(); fields.next(end);) read_entry(fields, locations);
  for (const wire::Location& location : locations) add_location(location, diagnostics);
}

void Dictionary::read_entry(FieldStream& fields, std::vector<wire::Location>& locations) {
  switch (fields.number()) {
    case wire::Dictionary::kMappingFieldNumber:
      if (wire::Mapping mapping; fields.read(mapping)) {
        code.mappings.push_back(
            {mapping.file_string(), mapping.start(), mapping.limit(), mapping.file_offset()});
      }
      break;
    case wire::Dictionary::kFunctionFieldNumber:
      if (wire::Function function; fields.read(function)) {
        const int32_t name = function.name_string();
        code.functions.push_back({name != 0 ? name : function.symbol_string(),
                                  function.file_string(), function.start_line()});
      }
      break;
    case wire::Dictionary::kTextFieldNumber:
      if (std::string text; fields.read(text)) code.strings.push_back(std::move(text));
      break;
    case wire::Dictionary::kLocationFieldNumber:
      fields.read(locations.emplace_back());
      break;
    case wire::Dictionary::kLinkFieldNumber:
      fields.read(links_.emplace_back());
      break;
    case wire::Dictionary::kAttributeFieldNumber:
      fields.read(attributes_.emplace_back());
      break;
    case wire::Dictionary::kStackFieldNumber:
      fields.read(stacks_);
      break;
    default:
      break;
  }
}

void Dictionary::add_location(const wire::Location& location, Diagnostics& diagnostics) {
  CodeTable::Location& added = code.locations.emplace_back();
  added.address = location.address();
  if (is_in(location.mapping(), code.mappings.size(), "mapping", diagnostics)) {
    added.mapping = static_cast<uint64_t>(location.mapping());
  }
  for (const wire::Line& line : location.line()) {
    is_in(line.function(), code.functions.size(), "function", diagnostics);
    added.lines.push_back({static_cast<uint64_t>(line.function()), line.number()});
  }
  for (const int32_t index : location.attribute()) {
    if (!is_in(index, attributes_.size(), "attribute", diagnostics)) continue;
    const wire::Attribute& attribute = attributes_[index];
    if (code.string(attribute.key_string(), diagnostics) == frame_type_key) {
      added.kind = kind_of(text_of(attribute.value(), diagnostics));
    }
  }
}

StackId Dictionary::stack(int32_t index, LocationStacks& stacks, Diagnostics& diagnostics) const {
  wire::Stack stack;
  if (static_cast<size_t>(index) >= stacks_.size() || !stacks_.parse(index, stack)) {
    warn_undefined(diagnostics, "stack", static_cast<uint32_t>(index));
    return StackId::root;
  }
  for (const uint64_t location : stack.location()) {
    if (location >= code.locations.size()) warn_undefined(diagnostics, "location", location);
  }
  return stacks.stack({stack.location().data(), static_cast<size_t>(stack.location_size())});
}

void Dictionary::add_attribute(int32_t index, SampleContext& context,
                               Diagnostics& diagnostics) const {
  if (!is_in(index, attributes_.size(), "attribute", diagnostics)) return;
  const wire::Attribute& attribute = attributes_[index];
  add_value({.key = code.string(attribute.key_string(), diagnostics),
             .unit = code.string(attribute.unit_string(), diagnostics)},
            attribute.value(), context, diagnostics);
}

void Dictionary::add_link(int32_t index, SampleContext& context, Diagnostics& diagnostics) const {
  if (index == 0 || !is_in(index, links_.size(), "link", diagnostics)) return;
  context.add({.key = "trace_id", .text = to_hex(links_[index].trace_id())});
  context.add({.key = "span_id", .text = to_hex(links_[index].span_id())});
}

void Dictionary::add_pair(const wire::Pair& pair, SampleContext& context,
                          Diagnostics& diagnostics) const {
  add_value({.key = key_of(pair, diagnostics)}, pair.value(), context, diagnostics);
}

std::string_view Dictionary::key_of(const wire::Pair& pair, Diagnostics& diagnostics) const {
  return pair.key().empty() ? code.string(pair.key_string(), diagnostics) : pair.key();
}

std::string_view Dictionary::text_of(const wire::Value& value, Diagnostics& diagnostics) const {
  return value.has_text_string() ? code.string(value.text_string(), diagnostics) : value.text();
}

// A list is a key that repeats. Lists within lists, and maps, are left out.
void Dictionary::add_value(Attribute attribute, const wire::Value& value, SampleContext& context,
                           Diagnostics& diagnostics) const {
  const auto add = [&](const wire::Value& item) {
    std::string spelled;
    if (item.has_flag()) spelled = item.flag() ? "true" : "false";
    if (item.has_real()) spelled = fmt::format("{}", item.real());
    if (item.has_data()) spelled = to_hex(item.data());
    attribute.kind = item.has_whole() ? LabelKind::number : LabelKind::text;
    attribute.number = item.whole();
    attribute.text = spelled.empty() ? text_of(item, diagnostics) : spelled;
    context.add(attribute);
  };
  if (!value.has_list()) add(value);
  for (const wire::Value& item : value.list().item()) add(item);
}

}  // namespace profconv::otlp
