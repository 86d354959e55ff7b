#include "formats/callgrind/reader.h"

#include "formats/callgrind/parser.h"
#include "formats/common/text_blocks.h"

namespace profconv::callgrind {
namespace {

void read(Input& input, Batch& batch) {
  Parser parser(batch);
  TextBlocks blocks(input);
  while (const auto block = blocks.next()) {
    for (Lines lines(*block); lines.next();) parser.parse_line(lines.line(), lines.number());
  }
  parser.finish();
}

}  // namespace

// `events:` must come before any cost, and only other lines of the header come before it.
Match detect(std::string_view head) {
  const std::string text = plain_text(head);
  if (text.starts_with("# callgrind format")) return Match::certain;
  for (Lines lines(text); lines.next();) {
    std::string_view line = trim(lines.line());
    if (line.empty() || line.starts_with('#') || line.starts_with("====")) continue;
    const std::string_view key = take_first_word(line);
    if (key == "events:")
      return !line.empty() && !is_digit(line.front()) ? Match::certain : Match::no;
    if (!key.ends_with(':')) break;
  }
  return Match::no;
}

std::unique_ptr<Reader> open(Input& input, const Needs& /*needs*/) {
  return std::make_unique<WholeInputReader>(Extent{},
                                            [&input](Batch& batch) { read(input, batch); });
}

}  // namespace profconv::callgrind
