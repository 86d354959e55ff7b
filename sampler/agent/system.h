// All that the agent needs beyond POSIX. A port to another system replaces system_linux.cpp.
#pragma once

#include <csignal>
#include <cstddef>
#include <cstdint>
#include <ctime>

#include "sampler/agent/channel.h"

namespace profconv::sampler::agent {

// These are safe in a signal handler.
int current_tid();
void current_thread_name(std::array<char, 16>& name);
Registers interrupted_registers(const void* signal_context);
// Stops where memory is not readable, and returns the size copied.
size_t copy_while_readable(char* to, uint64_t from, size_t size);

// These are not.
struct StackBounds {
  uint64_t low;
  uint64_t high;
};
StackBounds current_stack();
// It measures the CPU time of the calling thread, and signals that thread.
bool create_thread_timer(int signal, void* tag, timer_t& timer);
// Null unless `path` is a recorder's channel.
Channel* map_channel(const char* path);
// Visits the code of the objects that were loaded since the last call.
void for_new_code(void (*visit)(uint64_t start, uint64_t end, uint64_t offset, const char* path));

}  // namespace profconv::sampler::agent
