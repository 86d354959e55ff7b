// A record of a tracer's aggregation, as DTrace and bpftrace print them: stacks with the leaf
// first, other keys beside them, and a number or a histogram.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/shared/text/text_blocks.h"
#include "formats/shared/text/text_faults.h"
#include "formats/shared/text/text_scan.h"
#include "libconvert/pipeline/reader.h"

namespace profconv {

class AggregationKey {
 public:
  explicit AggregationKey(Batch& batch) : batch_(batch) {}

  // A key that is not a stack, such as a command's name. It becomes a frame at the root.
  void add_scalar(std::string_view text);
  // `place` has the function's fields other than its name. `enters_kernel` says that this frame,
  // and all that it calls, is the kernel's.
  void add_frame(std::string name, const Function& place, int32_t line, bool enters_kernel);
  // The next frame belongs to another stack.
  void end_stack();

  [[nodiscard]] bool has_frames() const { return !stacks_.empty(); }
  // All stacks of the key joined into one, under its scalars. Each stack is called by the one
  // printed after it, except that of two stacks a kernel stack is always the callee.
  [[nodiscard]] StackId stack();
  void clear();

 private:
  struct PrintedFrame {
    std::string name;
    Function function;
    Frame frame;
  };
  struct Stack {
    std::vector<PrintedFrame> frames;
    size_t kernel_frames = 0;  // From the leaf.
  };

  void find_functions(Stack& stack);

  Batch& batch_;
  std::vector<FrameId> scalars_;
  std::vector<Stack> stacks_;
  bool in_stack_ = false;
};

// A reader for aggregations. They are small, so one task reads the whole input. `Parser` is
// constructed from the batch, and has `read(lines)` for each line, `in_histogram()` and `finish()`.
template <class Parser>
std::unique_ptr<Reader> open_aggregations(Input& input, const Needs& /*needs*/) {
  return std::make_unique<WholeInputReader>(Extent{}, [&input](Batch& batch) {
    Parser parser(batch);
    LineStream stream(input);
    bool is_blank_line = true;
    while (stream.next()) {
      parser.read(stream.current());
      is_blank_line = trim(stream.current().line()).empty();
    }
    if (!is_blank_line && parser.in_histogram()) {
      note_possible_cut(batch.diagnostics, stream.current().number(),
                        "the blank line of a histogram");
    } else if (!is_blank_line && !stream.current().is_ended()) {
      note_possible_cut(batch.diagnostics, stream.current().number());
    }
    parser.finish();
  });
}

// Tracers on Linux do not mark the kernel's stacks, but those all begin in one of a few places.
bool is_kernel_entry(std::string_view name);

// Tells the user, once, what the weight of a histogram is.
void note_histogram(Diagnostics& diagnostics);

// A decimal integer, or nothing. Throws if the number is too large, or has a locale's digit groups
// or decimal comma.
std::optional<int64_t> parse_count(std::string_view word, uint64_t line_number);

}  // namespace profconv
