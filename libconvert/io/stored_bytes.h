// An input's bytes as they are stored, whether in a file, a pipe or memory.
#pragma once

#include <optional>
#include <string>

#include "libconvert/io/file.h"

namespace profconv {

class StoredBytes {
 public:
  // With `bytes`, `path` is only a name.
  StoredBytes(std::string path, std::optional<std::string> bytes);

  [[nodiscard]] const std::string& name() const { return name_; }
  // Opens the file if need be. Nothing for a pipe. A file that grows is read to its first size.
  std::optional<uint64_t> size();
  [[nodiscard]] std::optional<uint64_t> known_size() const { return size_; }
  [[nodiscard]] uint64_t position() const { return position_; }

  size_t read(char* buffer, size_t size);
  // Needs a size.
  size_t read_at(uint64_t offset, char* buffer, size_t size) const;
  // Needs a size, or `keep_copy` and a position that was read before.
  void seek(uint64_t position) { position_ = position; }

  // From now on, keeps a pipe's bytes. Its start is kept anyway, as detection reads it first.
  void keep_copy();
  [[nodiscard]] bool can_seek() const { return size_ || copy_.is_open(); }
  void close_file();
  // For a warning; empty if the file is as it was when first opened.
  [[nodiscard]] std::string change() const;

 private:
  size_t read_pipe(char* buffer, size_t size);

  std::string path_;
  std::string name_;
  std::optional<std::string> memory_;
  File file_;
  std::optional<uint64_t> size_;
  uint64_t first_stamp_ = 0;
  std::string change_when_closed_;
  uint64_t position_ = 0;

  uint64_t piped_bytes_ = 0;
  std::string pipe_start_;
  File copy_;
};

}  // namespace profconv
