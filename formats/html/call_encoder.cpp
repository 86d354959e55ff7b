#include "formats/html/call_encoder.h"

#include "formats/shared/drawing/palette.h"

namespace profconv::html {

CallEncoder::CallEncoder(const Tables& tables)
    : tables_(tables),
      frame_numbers_(tables.frames.size()),
      first_frames_(tables.functions.size()),
      recent_callees_(tables.frames.size()) {}

std::vector<PageColumn*> CallEncoder::columns() {
  return {&frame_twins_, &frame_lines_, &frame_names_, &frame_colors_, &callees_};
}

void CallEncoder::add(std::span<const Call> calls) {
  constexpr size_t ahead = 16;
  for (size_t i = 0; i < calls.size(); ++i) {
    if (i + ahead < calls.size()) recent_callees_.prefetch(index_of(calls[i + ahead].caller));
    const Call call = calls[i];
    callees_.add(recent_callees_.encode(index_of(call.caller), index_of(call.callee), [&] {
      return frame_numbers_.of(call.callee, [&] { describe(call.callee); });
    }));
  }
}

void CallEncoder::describe(FrameId id) {
  const Frame frame = tables_.frames[id];
  frame_lines_.add(static_cast<uint32_t>(std::max(frame.line, 0)));
  FrameId& first = first_frames_[index_of(frame.function)];
  const bool has_twin = first != FrameId{} && tables_.frames[first].kind == frame.kind;
  frame_twins_.add(has_twin ? frame_numbers_.of(first, [] {}) : 0);
  if (has_twin) return;
  first = id;
  const std::string name = tables_.name_of(frame.function);
  frame_names_.add_text(name);
  const FrameColor color = color_of(name, frame.kind);
  frame_colors_.add(color.family);
  frame_colors_.add(color.tint);
  frame_colors_.add(color.shade);
}

}  // namespace profconv::html
