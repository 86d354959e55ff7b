// The locations, functions and mappings that a pprof or OTLP writer needs, numbered from 1. Only
// what some sample uses is here, so nothing that a filter took out can leak.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "formats/shared/protobuf/location_tree.h"
#include "formats/shared/stack_order.h"
#include "libconvert/model/profile.h"

namespace profconv {

class CodeIndex {
 public:
  struct Line {
    uint32_t function = 0;
    int32_t number = 0;
  };
  struct Location {
    std::vector<Line> lines{};  // The innermost inlined function first.
    uint32_t mapping = 0;       // 0 if it has no module.
    FrameKind kind = FrameKind::unknown;
    uint64_t address = 0;
  };
  struct Mapping {
    uint32_t file = 0;
    // The rest is for locations that have addresses.
    uint32_t build_id = 0;
    uint64_t start = 0;
    uint64_t limit = 0;
    uint64_t file_offset = 0;
  };
  struct Function {
    uint32_t name = 0;
    uint32_t file = 0;
    int32_t start_line = 0;
  };

  explicit CodeIndex(const Profile& profile);

  // The index of `text` in the output's string table, to which it is added if need be.
  uint32_t string(std::string_view text) { return index_of(strings_.intern(text)); }
  // Appends the string table, as a repeated field.
  void append_strings(std::string& out, int field_number) const;

  // Number `n` is at `n - 1`.
  std::vector<Location> locations;
  std::vector<Function> functions;
  std::vector<Mapping> mappings;

  // Gives a stack's locations as packed varints, the leaf first. Each thread needs its own.
  class Packer {
   public:
    explicit Packer(const CodeIndex& code) : code_(code), path_(code.stacks_) {}
    // Valid until the next call, which is quickest for a stack close to this one.
    std::string_view pack(StackId stack);
    void prefetch(StackId stack) const { path_.prefetch(stack); }

   private:
    std::string_view pack_joined(StackId stack);

    const CodeIndex& code_;
    StackPath path_;
    std::vector<char> buffer_;   // `pack` fills it from its end.
    std::vector<size_t> sizes_;  // Of the path's first so many frames.
  };

 private:
  // Encoded once, as each is copied out thousands of times.
  struct Varint {
    uint8_t size = 0;
    std::array<char, 7> bytes{};  // At the end.
  };

  const StackTable& stacks_;
  LocationTree tree_;
  StringTable strings_;
  std::vector<Varint> numbers_;  // By the tree's ids of locations.
};

}  // namespace profconv
