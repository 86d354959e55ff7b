#include "formats/jfr/cursor.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace profconv::jfr {
namespace {

// One bit for each of 64 bytes: its top bit.
uint64_t gather_more_bits(const char* at) {
  uint64_t bits = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
  for (unsigned i = 0; i < 64; i += 16) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(at + i));
    bits |= static_cast<uint64_t>(_mm_movemask_epi8(bytes)) << i;
  }
#else
  for (unsigned i = 0; i < 64; i += 8) {
    bits |= ((load_word(at + i) & more_bits) * 0x0002040810204081U) >> 56U << i;
  }
#endif
  return bits;
}

bool has_eight_in_a_row(uint64_t bits) {
  bits &= bits >> 1U;
  bits &= bits >> 2U;
  return (bits & bits >> 4U) != 0;
}

}  // namespace

void Cursor::overrun() { throw Damage("a value runs past the end of its record"); }

// Most of a recording is stack frames, which must be skipped to find the next stack. Counting
// the bytes that end an integer does that 64 bytes at a time, unless one has nine bytes.
void Cursor::skip_varints(uint64_t count) {
  while (count >= 8) {
    const uint64_t more = gather_more_bits(at_);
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
