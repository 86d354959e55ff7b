#include "formats/jfr/cursor.h"

namespace profconv::jfr {

void Cursor::overrun() { throw Damage("a value runs past the end of its record"); }

// Most of a recording is stack frames, which must be skipped to find the next stack. Counting
// the bytes that end an integer does that 64 bytes at a time, unless one has nine bytes.
void Cursor::skip_varints(uint64_t count) {
  while (count >= 8) {
    const uint64_t more = gather_more_bits<64>(at_);
    if (has_eight_in_a_row(more)) {
      for (int i = 0; i < 8; ++i, --count) varint();
      continue;
    }
    uint64_t ends = ~more;
    const auto found = static_cast<uint64_t>(std::popcount(ends));
    if (found > count) {
      for (; count > 1; --count) ends &= ends - 1;
      advance(static_cast<size_t>(std::countr_zero(ends)) + 1);
      return;
    }
    advance(static_cast<size_t>(std::bit_width(ends)));
    count -= found;
  }
  for (; count > 0; --count) varint();
}

}  // namespace profconv::jfr
