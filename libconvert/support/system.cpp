#include "libconvert/support/system.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <bit>

#ifdef __APPLE__
#include <crt_externs.h>
#endif
#ifdef __GLIBC__
#include <execinfo.h>
#endif
#ifdef __linux__
#include <linux/fs.h>
#include <pthread.h>
#include <sched.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#endif

namespace profconv::os {

// glibc loads its unwinder when an exception first passes through it, as in `std::call_once`, and
// aborts if there is no memory for that. Asking for a backtrace loads it now.
void prepare_for_exceptions() {
#ifdef __GLIBC__
  void* frame = nullptr;
  [[maybe_unused]] static const int depth = backtrace(&frame, 1);
#endif
}

uint64_t write_stamp(const struct stat& status) {
#ifdef __APPLE__
  const timespec time = status.st_mtimespec;
#else
  const timespec time = status.st_mtim;
#endif
  return static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + static_cast<uint64_t>(time.tv_nsec);
}

char** environment() {
#ifdef __APPLE__
  return *_NSGetEnviron();  // Its shared libraries cannot reach `environ`.
#else
  return environ;
#endif
}

#ifdef __linux__

unsigned usable_processors() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    return static_cast<unsigned>(CPU_COUNT(&allowed));
  }
  return std::max(std::thread::hardware_concurrency(), 1U);
}

void move_to_another_processor(std::thread& thread) {
  cpu_set_t allowed;
  const int here = sched_getcpu();
  if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(here, &others);
  if (pthread_setaffinity_np(thread.native_handle(), sizeof others, &others) != 0) return;
  pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
}

void ask_for_huge_pages(void* block, size_t size_bytes) {
  const size_t before = reinterpret_cast<uintptr_t>(block) % static_cast<size_t>(getpagesize());
  madvise(static_cast<char*>(block) - before, before + size_bytes, MADV_HUGEPAGE);
}

int create_unnamed_file(const std::string& directory, mode_t mode) {
  if (access("/proc/self/fd", X_OK) != 0) return -1;
  return open(directory.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
}

bool name_file(int descriptor, const std::string& path) {
  const std::string self = "/proc/self/fd/" + std::to_string(descriptor);
  return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

std::optional<uint32_t> inode_generation(int descriptor) {
  long generation = 0;
  if (ioctl(descriptor, FS_IOC_GETVERSION, &generation) != 0) return std::nullopt;
  return static_cast<uint32_t>(generation);
}

const void* vdso_start() { return std::bit_cast<const void*>(getauxval(AT_SYSINFO_EHDR)); }

#else

unsigned usable_processors() { return std::max(std::thread::hardware_concurrency(), 1U); }
void move_to_another_processor(std::thread& /*thread*/) {}
void ask_for_huge_pages(void* /*block*/, size_t /*size_bytes*/) {}
int create_unnamed_file(const std::string& /*directory*/, mode_t /*mode*/) { return -1; }
bool name_file(int /*descriptor*/, const std::string& /*path*/) { return false; }
std::optional<uint32_t> inode_generation(int /*descriptor*/) { return std::nullopt; }
const void* vdso_start() { return nullptr; }

#endif

}  // namespace profconv::os
