#include "sampler/replay.h"

#include <catch2/catch.hpp>

using namespace profconv;
using namespace profconv::sampler;

namespace {

// Keeps the kind of each sample's outermost frame.
class RootSink : public ChunkSink {
 public:
  void write(const Tables& tables, std::span<const Sample> samples, TimeRange /*range*/) override {
    for (const Sample& sample : samples)
      kinds.push_back(tables.frames[tables.stacks.items_of(sample.stack).front()].kind);
  }
  void clear() override { kinds.clear(); }

  std::vector<FrameKind> kinds;
};

}  // namespace

TEST_CASE("a sample within exec has no frame of the program that is gone") {
  RootSink sink;
  const RecordOptions options{.events = {parse_event("cpu")}};
  Recording recording(options, sink, 0);
  Hit in_kernel{.kernel_addresses = {0xFFFF'FFFF'8100'0000}};
  in_kernel.stack.registers.set(program_counter, 0x7000);

  // Once the new program has code there, the same registers are its own.
  EventBatch batch;
  batch.events = {{1, 5, 5, Exec{"app"}},
                  {2, 5, 5, in_kernel},
                  {3, 5, 5, Mapping{.start = 0x7000, .end = 0x8000}},
                  {4, 5, 5, in_kernel}};
  batch.end_ns = 5;
  batch.is_last = true;
  Replay(options, recording).play(batch);

  REQUIRE(sink.kinds.size() == 2);
  CHECK(sink.kinds[0] == FrameKind::kernel);
  CHECK(sink.kinds[1] != FrameKind::kernel);
}
