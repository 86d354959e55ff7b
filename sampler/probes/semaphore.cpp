#include "sampler/probes/semaphore.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "profconv/error.h"

namespace profconv::sampler {

RaisedSemaphore::RaisedSemaphore(int pid, uint64_t address)
    : memory_(open(fmt::format("/proc/{}/mem", pid).c_str(), O_RDWR | O_CLOEXEC), "memory"),
      address_(address) {
  if (add(1)) return;
  throw Error(ErrorKind::io, fmt::format("process {}", pid),
              "switching this probe on needs the right to trace it; run as root, or set "
              "kernel.yama.ptrace_scope to 0");
}

RaisedSemaphore::~RaisedSemaphore() { add(-1); }

bool RaisedSemaphore::add(int step) {
  uint16_t count = 0;
  const auto at = static_cast<off_t>(address_);
  if (pread(memory_.descriptor(), &count, sizeof count, at) != sizeof count) return false;
  count = static_cast<uint16_t>(count + step);
  return pwrite(memory_.descriptor(), &count, sizeof count, at) == sizeof count;
}

}  // namespace profconv::sampler
