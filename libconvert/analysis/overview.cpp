#include "libconvert/analysis/overview.h"

#include <algorithm>
#include <cstdlib>

#include "libconvert/analysis/stack_walk.h"

namespace profconv {
namespace {

// In a reversed stack the running function is the first that is not a group.
std::vector<FunctionId> first_functions(const Tables& tables) {
  std::vector<FunctionId> functions(tables.stacks.size());
  for (size_t index = 1; index < functions.size(); ++index) {
    const auto stack = id_at<StackId>(index);
    const Frame frame = tables.frames[tables.stacks.last_of(stack)];
    functions[index] = functions[index_of(tables.stacks.parent_of(stack))];
    if (functions[index] == FunctionId::none && frame.kind != FrameKind::synthetic) {
      functions[index] = frame.function;
    }
  }
  return functions;
}

}  // namespace

Overview overview_of(const Profile& profile, const Shape& shape) {
  Overview overview{.clock = profile.extent.clock, .range = profile.selected_range()};
  for (const Column column : selected_columns(profile)) {
    overview.measures.push_back(measure_of(profile, column));
  }

  const Tables& tables = profile.tables;
  const auto first = shape.reverse ? first_functions(tables) : std::vector<FunctionId>();
  std::vector<int64_t> self(tables.functions.size());
  profile.samples.for_each([&](const Sample& sample) {
    if (sample.metric != profile.chosen_metric()) return;
    const FunctionId running =
        shape.reverse ? first[index_of(sample.stack)] : function_at(tables, sample.stack);
    self[index_of(running)] += sample.weight(profile.weight);
  });
  self.front() = 0;
  const auto most = std::ranges::max_element(self, {}, [](int64_t sum) { return std::abs(sum); });
  if (*most != 0) {
    overview.hottest = tables.name_of(id_at<FunctionId>(static_cast<size_t>(most - self.begin())));
    overview.hottest_self = *most;
  }
  return overview;
}

}  // namespace profconv
