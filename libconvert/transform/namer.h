// Turns raw frames into the ones that a writer shows, once for each id.
#pragma once

#include <string_view>

#include "libconvert/model/id_cache.h"
#include "libconvert/model/tables.h"
#include "libconvert/query/detail.h"

namespace profconv {

class Namer {
 public:
  // Adds what it makes to `tables`.
  Namer(Tables& tables, const Shape& shape, const Detail& detail)
      : tables_(tables), shape_(shape), detail_(detail) {}

  // The name as users see it, without a line. Patterns match this.
  std::string_view styled_name(FunctionId raw) { return tables_.strings[styled(raw)]; }

  FunctionId function(FunctionId raw);
  FrameId frame(FrameId raw);

 private:
  StringId styled(FunctionId raw);
  FrameId labelled(Frame raw);

  Tables& tables_;
  const Shape& shape_;
  const Detail& detail_;
  IdCache<StringId, StringId> classes_;
  IdCache<FunctionId, StringId> names_;
  IdCache<StringId, FrameKind> kind_of_label_;
};

}  // namespace profconv
