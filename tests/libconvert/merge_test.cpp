// The merge takes short cuts, so each test compares it with the plain way of doing the same.
#include <algorithm>
#include <catch2/catch.hpp>
#include <random>
#include <string>
#include <vector>

#include "libconvert/model/table_map.h"
#include "libconvert/pipeline/stack_merger.h"
#include "libconvert/pipeline/step_sums.h"
#include "libconvert/support/ordered_work.h"

namespace profconv {
namespace {

// Runs `step` where it has `jobs` threads to share its work with.
void with_idle_threads(unsigned jobs, const Finish& step) {
  run_in_order(jobs, jobs, [&](size_t index) { return index + 1 == jobs ? step : nullptr; });
}

// Samples of stacks that each grow from an earlier one. They come in no order, and some stacks have
// none.
std::vector<Sample> samples_of_random_stacks(Tables& tables, std::mt19937& random) {
  std::vector<Sample> samples;
  for (int made = 0; made < 5000; ++made) {
    auto stack = id_at<StackId>(random() % std::min<size_t>(tables.stacks.size(), 300));
    for (size_t left = random() % 6 + 1; left > 0; --left) {
      const size_t name = random() % 4 > 0 ? random() % 3 : random() % 3000;
      stack = tables.stacks.intern(stack, tables.named_frame(std::to_string(name), FrameKind::cpp));
    }
    if (random() % 10 > 0) samples.push_back({.stack = stack});
  }
  std::ranges::shuffle(samples, random);
  return samples;
}

TEST_CASE("merged stacks get the ids of copying them one by one", "[merge]") {
  const unsigned jobs = GENERATE(1U, 4U);
  std::mt19937 random(1);
  Tables one_by_one;
  Tables merged;
  for (int batch = 0; batch < 4; ++batch) {
    Tables from;
    std::vector<Sample> samples = samples_of_random_stacks(from, random);
    std::vector<Sample> expected = samples;
    TableMap map(from, one_by_one);
    for (Sample& sample : expected) sample.stack = map.stack(sample.stack);

    StackMerger merger(from, samples);
    with_idle_threads(jobs, [&] { merger.merge_into(merged); });
    for (Sample& sample : samples) sample.stack = merger.merged(sample.stack);
    REQUIRE(samples == expected);
  }
  const auto last_names = [](const Tables& tables) {
    std::vector<std::string> names;
    for (size_t at = 1; at < tables.stacks.size(); ++at)
      names.push_back(
          tables.name_of(tables.frames[tables.stacks.last_of(id_at<StackId>(at))].function));
    return names;
  };
  CHECK(last_names(merged) == last_names(one_by_one));
}

TEST_CASE("a thousand stacks that each extend the last are merged with their copies", "[merge]") {
  Tables merged;
  for (int batch = 0; batch < 2; ++batch) {
    Tables from;
    const FrameId frame = from.named_frame("recurse", FrameKind::cpp);
    std::vector<Sample> samples;
    for (StackId stack = StackId::root; samples.size() < 1000;)
      samples.push_back({.stack = stack = from.stacks.intern(stack, frame)});
    StackMerger merger(from, samples);
    merger.merge_into(merged);
    CHECK(merger.greatest_depth() == 1000);
    CHECK(merger.merged(samples.back().stack) == StackId{1000});
  }
  CHECK(merged.stacks.size() == 1001);
}

TEST_CASE("a frame that has two ids in a batch has one when merged", "[merge]") {
  Tables from;
  const Function function{.name = from.strings.intern("run")};
  std::vector<Sample> samples(2);
  for (Sample& sample : samples) {
    const FrameId frame = from.frames.append({.function = from.functions.append(function)});
    sample.stack = from.stacks.intern(StackId::root, frame);
  }
  Tables merged;
  StackMerger merger(from, samples);
  merger.merge_into(merged);
  CHECK(merger.merged(samples[0].stack) == merger.merged(samples[1].stack));
  CHECK(merged.functions.size() == 2);
}

TEST_CASE("rows summed in shards are those of summing them in turn", "[merge]") {
  const unsigned jobs = GENERATE(1U, 4U);
  const uint32_t steps = GENERATE(1U, 40U);  // With one, all times are 0.
  std::mt19937 random(1);
  SampleSums in_turn;
  StepSums sharded;
  for (int batch = 0; batch < 4; ++batch) {
    std::vector<Sample> samples(20'000);
    for (Sample& sample : samples) {
      sample = {.time_ns = static_cast<int64_t>(random() % steps),
                .count = static_cast<int64_t>(random() % 9),
                .stack = id_at<StackId>(random() % (40'000 / steps))};
    }
    in_turn.add_all(samples);
    with_idle_threads(jobs, [&] { sharded.add_all(samples); });
  }
  CHECK(sharded.rows().size() < 40'000);
  CHECK(std::ranges::equal(sharded.rows(), in_turn.rows()));
}

}  // namespace
}  // namespace profconv
