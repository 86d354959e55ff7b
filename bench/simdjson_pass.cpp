// The floor for reading a Chrome trace: one core maps the file, and simdjson steps over its events.
// It prints their number. No field is read.
#include <fcntl.h>
#include <simdjson.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <iostream>
#include <system_error>

namespace {

// simdjson reads a little past the end, so the file is mapped over a larger area of zeros.
simdjson::padded_string_view map_file(const char* path) {
  const int file = open(path, O_RDONLY);
  struct stat status{};
  if (file < 0 || fstat(file, &status) != 0) {
    throw std::system_error(errno, std::generic_category(), path);
  }
  const auto size = static_cast<size_t>(status.st_size);
  const size_t padded = size + simdjson::SIMDJSON_PADDING;
  void* area = mmap(nullptr, padded, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (area == MAP_FAILED ||
      mmap(area, size, PROT_READ, MAP_PRIVATE | MAP_FIXED | MAP_POPULATE, file, 0) == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), path);
  }
  return simdjson::padded_string_view(static_cast<const char*>(area), size, padded);
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 2) {
    std::cerr << "usage: simdjson_pass TRACE\n";
    return 2;
  }
  simdjson::ondemand::parser parser;
  simdjson::ondemand::document trace = parser.iterate(map_file(arguments[1]));
  size_t events = 0;
  for (auto event : trace["traceEvents"]) events += event.error() == simdjson::SUCCESS ? 1 : 0;
  std::cout << events << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << "simdjson_pass: " << error.what() << '\n';
  return 1;
}
