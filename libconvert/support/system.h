// All that the converter asks of the system beyond POSIX. Each function still has a right answer on
// a system that lacks the call, so a port begins with none of them, and then edits system.cpp
// alone.
#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <thread>

namespace profconv::os {

// The number of processors that this process may use.
unsigned usable_processors();
// After a quiet spell Linux can leave a new thread waiting on its parent's processor for longer
// than a conversion takes. This moves it once, and leaves it free to move again.
void move_to_another_processor(std::thread& thread);

void ask_for_huge_pages(void* block, size_t size_bytes);
// Makes sure that an exception can pass through the C library when memory has run out.
void prepare_for_exceptions();

// The descriptor of a new file that has no name until `name_file` gives it one, or -1.
int create_unnamed_file(const std::string& directory, mode_t mode);
bool name_file(int descriptor, const std::string& path);

// The time of the last write, in nanoseconds. It wraps around, so compare only for equality.
uint64_t write_stamp(const struct stat& status);
// What tells a file from earlier ones that had its inode number, if the file system counts that.
std::optional<uint32_t> inode_generation(int descriptor);

// The variables of this process, as `posix_spawn` takes them.
char** environment();

// The ELF header of the code that the kernel maps into this process, or null.
const void* vdso_start();

}  // namespace profconv::os
