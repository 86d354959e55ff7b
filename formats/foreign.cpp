#include "formats/foreign.h"

#include <array>

namespace profconv {
namespace {

using namespace std::string_view_literals;

struct Foreign {
  std::string_view start;
  std::string_view description;
};

constexpr std::string_view perf_data =
    "is a binary perf.data; turn it into text with `perf script -i FILE > out.perf`";

constexpr std::array foreign_formats{
    Foreign{"PERFILE2", perf_data},
    Foreign{"2ELIFREP", perf_data},
    Foreign{"SIMPLEPERF", "is a simpleperf report; use `report_sample.py -i perf.data > out.perf`"},
    Foreign{"Nettrace", "is a .NET trace; use `dotnet-trace convert FILE --format speedscope`"},
    Foreign{"gmon\1\0\0\0"sv,
            "is gprof data, which has no stacks; use `profconv record -- PROGRAM`"},
    Foreign{"go 1.", "is a Go execution trace; use `go tool trace -pprof=sched FILE > out.pprof`"},
    Foreign{"JAVA PROFILE 1.0",
            "is a Java heap dump, which has no samples; record with JFR instead"},
    Foreign{"\177ELF", "is a program, not a profile; use `profconv record -- PROGRAM`"},
    Foreign{"PK\3\4", "is a zip archive; unpack it first with `unzip FILE`"},
    Foreign{"\xFD"
            "7zXZ",
            "is xz data; use `xz -dc FILE | profconv convert -`"},
    Foreign{"\x28\xB5\x2F\xFD", "is zstd data; use `zstd -dc FILE | profconv convert -`"},
    Foreign{"\x04\x22\x4D\x18", "is LZ4 data; use `lz4 -dc FILE | profconv convert -`"},
    Foreign{"BZh91AY", "is bzip2 data; use `bzip2 -dc FILE | profconv convert -`"},
    Foreign{"\x1F\x8B", "is gzipped twice; use `gzip -dc FILE | profconv convert -`"},
    Foreign{"version https://git-lfs", "is a Git LFS pointer; fetch the file with `git lfs pull`"},
    Foreign{"<!DOCTYPE html", "is a web page; convert the profile from which it was made"},
    Foreign{"<!doctype html", "is a web page; convert the profile from which it was made"},
    Foreign{"<?xml", "is XML or SVG; convert the profile from which it was made"},
    Foreign{"<svg", "is an SVG picture; convert the profile from which it was made"},
};

}  // namespace

std::optional<std::string_view> describe_foreign(std::string_view head) {
  for (const Foreign& foreign : foreign_formats) {
    if (head.starts_with(foreign.start)) return foreign.description;
  }
  constexpr size_t tar_magic_at = 257;
  if (head.size() > tar_magic_at && head.substr(tar_magic_at).starts_with("ustar") &&
      head[tar_magic_at - 1] == '\0') {
    return "is a tar archive; unpack it first with `tar -xf FILE`";
  }
  return std::nullopt;
}

}  // namespace profconv
