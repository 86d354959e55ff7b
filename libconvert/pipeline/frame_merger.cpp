#include "libconvert/pipeline/frame_merger.h"

namespace profconv {

FrameMerger::FrameMerger(const Tables& from)
    : from_(from),
      frames_(from.frames.size()),
      functions_(from.functions.size()),
      addresses_(from.addresses.size()),
      strings_(from.strings.size()) {}

void FrameMerger::list_names() {
  for (const FrameId frame : frames_.in_order()) functions_.use(from_.frames[frame].function);
  for (const FunctionId id : functions_.in_order()) {
    Function function = from_.functions[id];
    for (const StringId* text : function.texts()) strings_.use(*text);
    addresses_.use(function.address);
  }
  for (const AddressId id : addresses_.in_order()) {
    BinaryAddress address = from_.addresses[id];
    for (const StringId* text : address.texts()) strings_.use(*text);
  }
}

void FrameMerger::merge_into(Tables& to) {
  const auto with_merged_texts = [&](auto entry) {
    for (StringId* text : entry.texts()) *text = strings_.copy_of(*text);
    return entry;
  };
  strings_.copy_all_into(to.strings, [&](StringId id) { return from_.strings[id]; });
  addresses_.copy_all(
      [&](AddressId id) { return to.addresses.intern(with_merged_texts(from_.addresses[id])); });
  functions_.copy_all_into(to.functions, [&](FunctionId id) {
    Function function = with_merged_texts(from_.functions[id]);
    function.address = addresses_.copy_of(function.address);
    return function;
  });
  frames_.copy_all_into(to.frames, [&](FrameId id) {
    Frame frame = from_.frames[id];
    frame.function = functions_.copy_of(frame.function);
    return frame;
  });
}

}  // namespace profconv
