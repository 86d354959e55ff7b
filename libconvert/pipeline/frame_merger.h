// Copies the frames that a batch's samples use into the profile, with their functions and names.
// Unlike `TableMap`, it takes a whole table at a time, which is what lets threads share the work.
#pragma once

#include "libconvert/model/first_uses.h"
#include "libconvert/model/tables.h"

namespace profconv {

class FrameMerger {
 public:
  // `from` must outlive this.
  explicit FrameMerger(const Tables& from);

  void use(FrameId frame) { frames_.use(frame); }
  // Call it after the last `use`, on the batch's thread.
  void list_names();

  void merge_into(Tables& to);
  [[nodiscard]] FrameId merged(FrameId frame) const { return frames_.copy_of(frame); }

 private:
  const Tables& from_;
  FirstUses<FrameId> frames_;
  FirstUses<FunctionId> functions_;
  FirstUses<AddressId> addresses_;
  FirstUses<StringId> strings_;
};

}  // namespace profconv
