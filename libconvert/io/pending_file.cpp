#include "libconvert/io/pending_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <filesystem>

#include "profconv/error.h"

namespace profconv {
namespace {

namespace fs = std::filesystem;

constexpr mode_t new_file_mode = 0666;

// These may lead to a regular file, but one that the caller has open and expects us to add to.
bool names_a_descriptor(std::string_view path) {
  return path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/");
}

// A link is written through, not replaced, even if its target does not exist yet.
fs::path follow_links(fs::path path) {
  std::error_code error;
  for (int depth = 0; depth < 40 && fs::is_symlink(path, error); ++depth) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

std::string directory_of(const std::string& path) {
  const fs::path parent = fs::path(path).parent_path();
  return parent.empty() ? "." : parent.string();
}

std::string draft_beside(const std::string& target) {
  static std::atomic<unsigned> drafts{0};
  return fmt::format("{}/.profconv-{}-{}-{:x}.tmp", directory_of(target), getpid(), drafts++,
                     std::chrono::system_clock::now().time_since_epoch().count());
}

}  // namespace

PendingFile::PendingFile(const std::string& path) : name_(path == "-" ? "standard output" : path) {
  struct stat existing{};
  const bool exists = stat(path.c_str(), &existing) == 0;
  if (path == "-") {
    file_ = File(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), name_);
  } else if (exists && (!S_ISREG(existing.st_mode) || names_a_descriptor(path))) {
    file_ = File(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), name_);
  } else if (exists ? access(path.c_str(), W_OK) == 0 : errno == ENOENT) {
    target_ = follow_links(path).string();
    create();
    if (exists) fchmod(file_.descriptor(), existing.st_mode & 0777U);
  }
  if (!file_.is_open()) throw_system_error(name_, "write it");
}

PendingFile::~PendingFile() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

void PendingFile::create() {
#ifdef O_TMPFILE
  if (access("/proc/self/fd", X_OK) == 0) {
    const int flags = O_TMPFILE | O_WRONLY | O_CLOEXEC;
    file_ = File(open(directory_of(target_).c_str(), flags, new_file_mode), name_);
    if (file_.is_open()) return;
  }
#endif
  const std::string draft = draft_beside(target_);
  file_ = File(open(draft.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, new_file_mode), name_);
  if (file_.is_open()) {
    draft_ = draft;
  } else if (errno == ENOENT) {
    throw Error(ErrorKind::io, name_,
                fmt::format("cannot write it: there is no directory '{}'; create that first",
                            directory_of(target_)));
  } else {
    throw_system_error(name_, "write it");
  }
}

// A link cannot replace a file, so the nameless file gets a draft's name and is then renamed.
void PendingFile::link_to_draft() {
  const std::string self = fmt::format("/proc/self/fd/{}", file_.descriptor());
  const std::string draft = draft_beside(target_);
  if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, draft.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    throw_system_error(name_, "write it");
  }
  draft_ = draft;
}

void PendingFile::commit() {
  if (!target_.empty() && draft_.empty()) link_to_draft();
  file_.close();
  if (target_.empty()) return;
  if (std::rename(draft_.c_str(), target_.c_str()) != 0) throw_system_error(name_, "write it");
  draft_.clear();
}

}  // namespace profconv
