#include "libconvert/model/table_map.h"

namespace profconv {

StringId TableMap::string(StringId id) {
  return strings_.get(id, [&] { return to_.strings.intern(from_.strings[id]); });
}

FunctionId TableMap::function(FunctionId id) {
  return functions_.get(id, [&] {
    Function function = from_.functions[id];
    for (StringId* text : function.texts()) *text = string(*text);
    function.address = copy_address(function.address);
    return to_.functions.intern(function);
  });
}

AddressId TableMap::copy_address(AddressId id) {
  if (id == AddressId::none) return id;
  BinaryAddress address = from_.addresses[id];
  for (StringId* text : address.texts()) *text = string(*text);
  return to_.addresses.intern(address);
}

FrameId TableMap::copy_frame(FrameId id) {
  Frame frame = from_.frames[id];
  frame.function = function(frame.function);
  return to_.frames.intern(frame);
}

StackId TableMap::stack(StackId id) {
  return stacks_.map(from_.stacks, to_.stacks, id, [&](FrameId each) { return frame(each); });
}

ThreadId TableMap::copy_thread(ThreadId id) {
  Thread thread = from_.threads[id];
  thread.name = string(thread.name);
  thread.process_name = string(thread.process_name);
  return to_.threads.intern(thread);
}

LabelSetId TableMap::labels(LabelSetId id) {
  return label_sets_.map(from_.label_sets, to_.label_sets, id, [&](LabelId each) {
    const Label from = from_.labels[each];
    return to_.labels.intern(
        {string(from.key), string(from.text), from.number, string(from.unit), from.kind});
  });
}

}  // namespace profconv
