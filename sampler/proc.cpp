#include "sampler/proc.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>

#include "libconvert/io/file.h"
#include "sampler/clock.h"
#include "sampler/fields.h"

namespace profconv::sampler {

std::string read_system_file(const std::string& path) {
  const File file(open(path.c_str(), O_RDONLY | O_CLOEXEC), path);
  std::string text;
  std::array<char, 4096> block{};
  for (ssize_t size = 0; (size = read(file.descriptor(), block.data(), block.size())) > 0;) {
    text.append(block.data(), size);
  }
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

std::string read_thread_file(int pid, int tid, std::string_view name) {
  return read_system_file(fmt::format("/proc/{}/task/{}/{}", pid, tid, name));
}

std::optional<TaskStatus> process_status(int pid) {
  return parse_status(read_system_file(fmt::format("/proc/{}/stat", pid)));
}

std::optional<TaskStatus> thread_status(int pid, int tid) {
  return parse_status(read_thread_file(pid, tid, "stat"));
}

bool is_running(int pid) {
  const std::optional<TaskStatus> status = thread_status(pid, pid);
  // The first thread may leave before the others.
  return status && (!status->has_ended() || status->threads > 1);
}

std::vector<int> threads_of(int pid) {
  std::vector<int> threads;
  DIR* directory = opendir(fmt::format("/proc/{}/task", pid).c_str());
  if (directory == nullptr) return threads;
  while (const dirent* entry = readdir(directory)) {
    const auto tid = static_cast<int>(Fields(entry->d_name).next_decimal());
    if (tid != 0) threads.push_back(tid);
  }
  closedir(directory);
  return threads;
}

std::vector<Mapping> executable_mappings(int pid) {
  std::string text;
  for (const int tid : threads_of(pid)) {
    text = read_thread_file(pid, tid, "maps");
    if (!text.empty()) break;
  }
  return parse_executable_mappings(text);
}

std::optional<TaskStatus> parse_status(std::string_view text) {
  // The name may hold any character, brackets too.
  const size_t open = text.find('(');
  const size_t close = text.rfind(") ");
  if (close == std::string_view::npos || open > close || close + 2 == text.size())
    return std::nullopt;
  TaskStatus status{std::string(text.substr(open + 1, close - open - 1)), text[close + 2]};
  Fields fields(text.substr(close + 2));
  fields.skip(12);
  uint64_t system_ticks = fields.next_decimal();
  fields.skip(1);
  system_ticks += fields.next_decimal();
  status.system_ns = static_cast<int64_t>(system_ticks * (second_ns / sysconf(_SC_CLK_TCK)));
  fields.skip(2);
  status.threads = static_cast<int>(fields.next_decimal());
  return status;
}

std::vector<Mapping> parse_executable_mappings(std::string_view text) {
  std::vector<Mapping> mappings;
  for (Fields lines(text); !lines.at_end();) {
    Fields line(lines.next('\n'));
    Mapping mapping{.start = line.next_hex('-'), .end = line.next_hex()};
    if (line.next().find('x') == std::string_view::npos) continue;
    mapping.offset = line.next_hex();
    line.skip(2);
    mapping.path = line.rest();
    mappings.push_back(std::move(mapping));
  }
  return mappings;
}

std::optional<Registers> parse_blocked_registers(std::string_view text) {
  if (text.empty() || text == "running") return std::nullopt;
  // The number and arguments of a system call, if it is in one; then the two registers.
  Fields fields(text);
  fields.skip(text.starts_with('-') ? 1 : 7);
  Registers registers;
  registers.set(stack_pointer, fields.next_hex());
  registers.set(program_counter, fields.next_hex());
  return registers;
}

}  // namespace profconv::sampler
