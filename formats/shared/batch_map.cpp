#include "formats/shared/batch_map.h"

namespace profconv {

FrameId BatchMap::frame(FrameId id) {
  return frames_.get(id, [&] {
    Frame frame = from_.frames[id];
    Function function = from_.functions[frame.function];
    for (StringId* text : function.texts()) *text = string(*text);
    frame.function = batch_.function(function);
    return batch_.frame(frame);
  });
}

StackId BatchMap::stack(StackId id) {
  return stacks_.map(from_.stacks, batch_.tables.stacks, id,
                     [&](FrameId each) { return frame(each); });
}

ThreadId BatchMap::thread(Thread thread) {
  thread.name = string(thread.name);
  thread.process_name = string(thread.process_name);
  return batch_.thread(thread);
}

LabelSetId BatchMap::labels(LabelSetId id) {
  return label_sets_.get(id, [&] {
    LabelSetId set = LabelSetId::none;
    for (const LabelId each : from_.label_sets.items_of(id)) {
      const Label label = from_.labels[each];
      const std::string_view key = from_.strings[label.key];
      set = label.kind == LabelKind::text
                ? batch_.with_label(set, key, from_.strings[label.text])
                : batch_.with_label(set, key, label.number, from_.strings[label.unit]);
    }
    return set;
  });
}

}  // namespace profconv
