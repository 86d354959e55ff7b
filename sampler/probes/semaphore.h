// Raises a probe's counter in a running process, for as long as this lasts.
#pragma once

#include <cstdint>

#include "libconvert/io/file.h"

namespace profconv::sampler {

class RaisedSemaphore {
 public:
  // Throws if we may not write to the process.
  RaisedSemaphore(int pid, uint64_t address);
  RaisedSemaphore(const RaisedSemaphore&) = delete;
  RaisedSemaphore& operator=(const RaisedSemaphore&) = delete;
  ~RaisedSemaphore();

 private:
  bool add(int step);

  File memory_;  // Once the process has exec'd or ended, this reaches nothing.
  uint64_t address_;
};

}  // namespace profconv::sampler
