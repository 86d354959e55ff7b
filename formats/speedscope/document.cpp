#include "formats/speedscope/document.h"

namespace profconv::speedscope {
namespace {

Decimal read_decimal(JsonReader& json) {
  const std::optional<Decimal> number = parse_decimal(json.text());
  if (!number) json.fail("has a weight or a time that is no number");
  return *number;
}

FrameIndex read_index(JsonReader& json) {
  if (json.type() == JsonType::array) {
    json.fail("has a stack that is nested a level too deep: it must be a list of frame numbers");
  }
  const int64_t index = json.number().value_or(-1);
  if (index < 0 || index >= INT32_MAX) json.fail("has a frame number that is out of range");
  return id_at<FrameIndex>(static_cast<size_t>(index));
}

FrameId read_frame(JsonReader& json, Tables& tables) {
  Function function;
  int64_t line = 0;
  json.for_each_field([&](std::string_view key) {
    if (key == "name") function.name = tables.strings.intern(json.text());
    if (key == "file") function.file = tables.strings.intern(json.detail());
    if (key == "line") line = json.integer();
  });
  if (function.name == StringId::empty) function.name = tables.strings.intern("(unnamed)");
  return tables.frames.intern(
      {.function = tables.functions.intern(function),
       .line = static_cast<int32_t>(line < 0 || line > INT32_MAX ? 0 : line)});
}

Event read_event(JsonReader& json) {
  std::string_view type;
  std::optional<Decimal> at;
  std::optional<FrameIndex> frame;
  json.for_each_field([&](std::string_view key) {
    if (key == "type") type = json.text();
    if (key == "at") at = read_decimal(json);
    if (key == "frame") frame = read_index(json);
  });
  if (!at || !frame || (type != "O" && type != "C")) {
    json.fail("has an event that lacks its 'at', its 'frame' or the type O or C");
  }
  return {*at, *frame, type == "O"};
}

Origin read_origin(JsonReader& json) {
  Origin origin;
  json.for_each_field([&](std::string_view key) {
    if (key == "metric") origin.metric = json.text();
    if (key == "unit") origin.unit = json.text();
    if (key == "thread") origin.thread = json.text();
    if (key == "thread_id") origin.thread_id = json.integer();
    if (key == "weight") origin.is_count = json.text() == "count";
    if (key == "negative") origin.is_negative = json.text() == "true";
  });
  return origin;
}

StackId read_stack(JsonReader& json, Document& document) {
  StackId stack = StackId::root;
  json.for_each_item([&] { stack = document.stacks.intern(stack, read_index(json)); });
  return stack;
}

Part read_part(JsonReader& json, Document& document) {
  Part part;
  json.for_each_field([&](std::string_view key) {
    if (key == "type") part.type = json.text();
    if (key == "name") part.name = json.text();
    if (key == "unit") part.unit = json.text();
    if (key == "endValue") part.end = parse_decimal(json.text());
    if (key == "profconv") part.origin = read_origin(json);
    if (key == "events") json.for_each_item([&] { part.events.push_back(read_event(json)); });
    if (key == "weights") json.for_each_item([&] { part.weights.push_back(read_decimal(json)); });
    if (key == "samples") {
      json.for_each_item([&] { part.samples.push_back(read_stack(json, document)); });
    }
  });
  return part;
}

void read_shared(JsonReader& json, Document& document) {
  json.for_each_field([&](std::string_view key) {
    if (key != "frames") return;
    std::vector<FrameId>& frames = document.frames.emplace();
    json.for_each_item([&] { frames.push_back(read_frame(json, document.tables)); });
  });
}

}  // namespace

Document read_document(JsonReader& json) {
  Document document;
  json.for_each_field([&](std::string_view key) {
    if (key == "exporter") document.exporter = json.text();
    if (key == "shared") read_shared(json, document);
    if (key == "profiles") {
      json.for_each_item([&] { document.parts.push_back(read_part(json, document)); });
    }
  });
  return document;
}

}  // namespace profconv::speedscope
