#include "sampler/sources/wall_source.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "libconvert/io/file.h"
#include "profconv/error.h"
#include "sampler/proc.h"

namespace profconv::sampler {
namespace {

constexpr int64_t least_interval_ns = 4 * millisecond_ns;
constexpr int64_t rest_per_work = 4;  // However many threads there are, a fifth of a CPU at most.
constexpr unsigned default_stack_bytes = 128 << 10U;

File open_memory(int tid) {
  const std::string path = fmt::format("/proc/{}/mem", tid);
  return {open(path.c_str(), O_RDONLY | O_CLOEXEC), path};
}

}  // namespace

WallSource::WallSource(int pid, const RecordOptions& options)
    : interval_ns_(std::max(options.period_ns(), least_interval_ns)),
      processes_{{pid, {}}},
      buffer_(options.stack_bytes != 0 ? options.stack_bytes : default_stack_bytes, '\0') {
  if (!open_memory(pid).is_open() && errno != ESRCH) {
    throw Error(ErrorKind::io, fmt::format("process {}", pid),
                "wall time needs the right to trace it; run as root, or set "
                "kernel.yama.ptrace_scope to 0");
  }
}

void WallSource::drain(std::vector<Event>& events) {
  for (const Event& event : events) {
    if (std::holds_alternative<ThreadStart>(event.what)) processes_.try_emplace(event.pid);
  }
  const int64_t start_ns = now_ns();
  if (start_ns < next_round_ns_) return;
  if (last_round_ns_ == 0) last_round_ns_ = start_ns;
  const int64_t work_before_ns = now_ns(CLOCK_THREAD_CPUTIME_ID);

  for (auto& [pid, threads] : processes_) {
    Threads present;
    for (const int tid : threads_of(pid)) {
      // A new thread began, on average, half way between two rounds.
      threads.try_emplace(tid, Watched{(last_round_ns_ + start_ns) / 2});
      look_at(pid, tid, present.insert(threads.extract(tid)).position->second, events);
    }
    threads = std::move(present);
  }
  std::erase_if(processes_, [](const auto& process) { return process.second.empty(); });

  const int64_t work_ns = now_ns(CLOCK_THREAD_CPUTIME_ID) - work_before_ns;
  last_round_ns_ = start_ns;
  next_round_ns_ = start_ns + std::max(interval_ns_, work_ns * (1 + rest_per_work));
}

void WallSource::look_at(int pid, int tid, Watched& thread, std::vector<Event>& events) {
  const std::optional<TaskStatus> status = thread_status(pid, tid);
  if (!status || status->has_ended()) return;
  const int64_t time_ns = now_ns();
  if (status->name != thread.name) {
    thread.name = status->name;
    events.push_back({time_ns, pid, tid, ThreadName{thread.name}});
  }
  WallTick tick{time_ns - thread.seen_ns, status->state};
  thread.seen_ns = time_ns;
  if (tick.state != 'R') {
    std::string schedule = read_thread_file(pid, tid, "schedstat");
    if (schedule != thread.schedule || schedule.empty() || schedule.starts_with("0 ")) {
      tick.stack = copy_stack(pid, tid);
      if (tick.stack) thread.schedule = std::move(schedule);
    }
  }
  events.push_back({time_ns, pid, tid, std::move(tick)});
}

// Nothing if the thread woke meanwhile.
std::optional<StackCopy> WallSource::copy_stack(int pid, int tid) {
  const std::string call = read_thread_file(pid, tid, "syscall");
  const std::optional<Registers> registers = parse_blocked_registers(call);
  if (!registers) return std::nullopt;
  StackCopy stack{.registers = *registers};

  const ssize_t size = pread(open_memory(tid).descriptor(), buffer_.data(), buffer_.size(),
                             static_cast<off_t>(stack.registers[stack_pointer]));
  if (read_thread_file(pid, tid, "syscall") != call) return std::nullopt;
  if (size > 0) stack.bytes.assign(buffer_.data(), size);
  return stack;
}

}  // namespace profconv::sampler
