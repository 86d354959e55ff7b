#include <array>
#include <atomic>
#include <catch2/catch.hpp>
#include <latch>
#include <numeric>
#include <random>
#include <span>
#include <thread>

#include "libconvert/model/path_group.h"
#include "libconvert/model/tables.h"
#include "libconvert/support/limits.h"
#include "libconvert/support/ordered_work.h"
#include "libconvert/support/text.h"
#include "libconvert/support/units.h"

using namespace profconv;

TEST_CASE("work finishes in order, with a bounded amount in flight", "[support]") {
  const unsigned jobs = GENERATE(1U, 2U, 16U);
  std::vector<size_t> finished;
  std::atomic<size_t> in_flight = 0;
  std::atomic<bool> was_exceeded = false;
  run_in_order(jobs, 2000, [&](size_t index) -> Finish {
    if (++in_flight > 2 * jobs) was_exceeded = true;
    return [&, index] {
      finished.push_back(index);
      --in_flight;
    };
  });
  std::vector<size_t> expected(2000);
  std::iota(expected.begin(), expected.end(), 0);
  CHECK(finished == expected);
  CHECK_FALSE(was_exceeded);
}

TEST_CASE("no more than four pieces are in flight while the caller is full", "[support]") {
  size_t given = 0;
  std::atomic<size_t> finished = 0;
  size_t most_in_flight = 0;
  const auto next = [&]() -> Work {
    if (given == 2000) return nullptr;
    most_in_flight = std::max(most_in_flight, ++given - finished);
    return [&]() -> Finish {
      std::this_thread::yield();
      return [&] { ++finished; };
    };
  };
  run_in_order(16, next, [] { return true; });
  CHECK(finished == 2000);
  CHECK(most_in_flight <= 4);
}

TEST_CASE("of several failures the first in order is thrown", "[support]") {
  const auto work = [](size_t index) -> Finish {
    if (index >= 5) throw std::runtime_error(std::to_string(index));
    return nullptr;
  };
  CHECK_THROWS_WITH(run_in_order(GENERATE(1U, 8U), 100, work), "5");
}

TEST_CASE("idle threads take the parts that a finishing step shares", "[support]") {
  // Each part waits for the other to begin, so one thread alone could not do both.
  std::latch both_begun(2);
  std::array<std::thread::id, 2> threads;
  run_in_order(2, 2, [&](size_t index) -> Finish {
    if (index == 0) return nullptr;
    return [&] {
      share_with_idle_threads(2, [&](size_t part) {
        threads.at(part) = std::this_thread::get_id();
        both_begun.arrive_and_wait();
      });
    };
  });
  CHECK(threads[0] != threads[1]);
}

TEST_CASE("each shared item is taken once, also where several steps share at once", "[support]") {
  std::vector<std::vector<int>> visits(50, std::vector<int>(1000));
  run_in_order(GENERATE(1U, 8U), visits.size(), [&](size_t index) -> Finish {
    share_in_slices(1000, 7, [&](size_t begin, size_t end) {
      for (size_t item = begin; item < end; ++item) ++visits[index][item];
    });
    return nullptr;
  });
  CHECK(std::ranges::count(visits, std::vector<int>(1000, 1)) == 50);
}

TEST_CASE("of several failing shared parts the first is thrown", "[support]") {
  const auto work = [](size_t index) -> Finish {
    share_with_idle_threads(index == 0 ? 100 : 0, [](size_t part) {
      if (part >= 5) throw std::runtime_error(std::to_string(part));
    });
    return nullptr;
  };
  CHECK_THROWS_WITH(run_in_order(GENERATE(1U, 8U), 8, work), "5");
}

TEST_CASE("a stack has one id however it is reached", "[support]") {
  StackTable stacks;
  const std::vector frames{FrameId{1}, FrameId{2}, FrameId{3}};
  const StackId a = stacks.intern(StackId::root, frames[0]);
  const StackId other = stacks.intern(StackId::root, frames[1]);
  PathGroup<StackId, FrameId> group;
  std::ranges::copy(frames, group.add(StackId::root, frames.size()));
  StackId abc{};
  group.intern(stacks, [&](size_t, StackId stack) { abc = stack; });
  CHECK(stacks.intern(stacks.intern(a, frames[1]), frames[2]) == abc);
  CHECK(stacks.intern(StackId::root, frames[1]) == other);
  CHECK(stacks.items_of(abc) == frames);
  CHECK(stacks.size() == 5);
}

TEST_CASE("paths interned in a group get the ids of interning them in turn", "[support]") {
  std::mt19937 random(1);
  StackTable in_turn;
  StackTable grouped;
  PathGroup<StackId, FrameId> group;
  for (int round = 0; round < 200; ++round) {
    std::vector<StackId> expected;
    for (size_t paths = random() % 40; paths > 0; --paths) {
      auto stack = id_at<StackId>(random() % 2 * (random() % grouped.size()));
      const size_t length = random() % 12;
      for (FrameId& frame : std::span(group.add(stack, length), length)) {
        frame = id_at<FrameId>(random() % 3);
        stack = in_turn.intern(stack, frame);
      }
      expected.push_back(stack);
    }
    std::vector<StackId> found;
    group.intern(grouped, [&](size_t, StackId stack) { found.push_back(stack); });
    REQUIRE(found == expected);
  }
}

TEST_CASE("a table refuses to grow past its limit before it takes the memory", "[support]") {
  HashIndex index;
  CHECK_THROWS_WITH(index.reserve(max_table_entries + 1), Catch::Contains("1,000,000,000"));
}

TEST_CASE("bytes that are not UTF-8 are taken as Latin-1", "[support]") {
  StringTable strings;
  CHECK(strings.intern("gr\xF6\xDF") == strings.intern("größ"));
  CHECK_FALSE(is_utf8("\xC0\x80"));
  CHECK_FALSE(is_utf8("\xED\xA0\xBD"));
}

TEST_CASE("a name cannot steer a terminal", "[support]") {
  CHECK(printable("a\n\x1b[2J\xC2\x9B é") == "a\\n\\x1b[2J\\x9b é");
}

TEST_CASE("numbers read well, and exactly where they must", "[support]") {
  CHECK(format_decimal(-5, 3) == "-0.005");
  CHECK(format_decimal(1500, 2) == "15");
  CHECK(format_count(-1'234'567, 1) == "-123,456.7");
  CHECK(format_duration(999'600) == "1.00 ms");
  CHECK(format_duration(483'000'000'000) == "8m 03s");
  CHECK(format_bytes(1'184'408'880) == "1.18 GB");
}
