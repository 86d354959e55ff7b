// A file that is being written and takes its name only when it is whole.
//
// Where the system allows, it has no name at all until then, so that not even `kill -9` leaves a
// part behind. What cannot be replaced (standard output, a pipe, a device) is written directly.
#pragma once

#include <string>
#include <string_view>

#include "libconvert/io/file.h"

namespace profconv {

class PendingFile {
 public:
  explicit PendingFile(const std::string& path);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  void write(std::string_view bytes) { file_.write(bytes); }
  void commit();

 private:
  void create();
  void link_to_draft();

  std::string name_;
  std::string target_;  // Empty when writing directly.
  std::string draft_;   // The file's name meanwhile, if it has one.
  File file_;
};

}  // namespace profconv
