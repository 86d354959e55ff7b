// The floor for reading JFR: one core decodes a whole file as varints, and does nothing else.
#include <cstdint>
#include <cstdio>
#include <vector>

int main(int argc, char** argv) {
  std::FILE* file = argc == 2 ? std::fopen(argv[1], "rb") : nullptr;
  if (file == nullptr) {
    std::fputs("Usage: varint_floor FILE\n", stderr);
    return 2;
  }
  std::vector<uint8_t> block(size_t{1} << 18U);
  uint64_t sum = 0;
  uint64_t number = 0;
  unsigned shift = 0;
  while (const size_t size = std::fread(block.data(), 1, block.size(), file)) {
    for (size_t i = 0; i < size; ++i) {
      number |= uint64_t{block[i] & 0x7FU} << shift;
      shift += 7;
      if (block[i] >= 0x80 && shift < 63) continue;
      sum += number;
      number = shift = 0;
    }
  }
  std::printf("%llu\n", static_cast<unsigned long long>(sum));
  return 0;
}
