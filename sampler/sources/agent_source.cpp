#include "sampler/sources/agent_source.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <filesystem>

#include "libconvert/support/hash_index.h"
#include "sampler/symbols/elf_file.h"

namespace profconv::sampler {
namespace {

// Beside the command, as in the build tree; or where it is installed.
std::string find_agent(const std::string& name) {
  std::error_code error;
  const auto home = std::filesystem::read_symlink("/proc/self/exe", error).parent_path();
  if (std::filesystem::exists(home / name, error)) return home / name;
  return (home / PROFCONV_AGENT_DIRECTORY / name).lexically_normal();
}

std::string without_links(std::string_view path) {
  std::error_code error;
  const auto resolved = std::filesystem::canonical(path, error);
  return error ? std::string(path) : resolved.string();
}

// How many blocks of this size a weight stands for. Rounding up or down by chance has no bias.
int64_t blocks_in(uint64_t weight, uint64_t size, int64_t time_ns) {
  if (size == 0) return 1;
  return static_cast<int64_t>((weight + hash_fields(time_ns) % size) / size);
}

std::string preload_list(const std::string& agent, const std::string& command) {
  const std::string program = find_program(command);
  if (const auto file = ElfFile::open(program); file && !file->is_dynamically_linked()) {
    throw Error(ErrorKind::io, program,
                "is statically linked, so the agent cannot be loaded into it; link it dynamically, "
                "or record CPU time with --backend perf");
  }
  if (access(agent.c_str(), R_OK) != 0) {
    throw Error(ErrorKind::io, agent, "the agent is missing; install profconv again");
  }
  if (agent.find_first_of(" :") != std::string::npos) {
    throw Error(ErrorKind::io, agent,
                "cannot be preloaded from a path with a space or a colon; install it elsewhere");
  }
  const char* others = getenv("LD_PRELOAD");
  return others != nullptr && *others != '\0' ? fmt::format("{}:{}", agent, others) : agent;
}

}  // namespace

AgentSource::AgentSource(const RecordOptions& options, Backend backend)
    : cpu_spec_(backend == Backend::timer ? options.find(EventKind::cpu) : std::nullopt),
      alloc_spec_(options.find(EventKind::alloc)),
      period_ns_(options.period_ns()) {
  const std::string agent =
      find_agent(alloc_spec_ ? "libprofconv_agent_heap.so" : "libprofconv_agent.so");
  environment_["PROFCONV_AGENT"] = agent;
  if (backend == Backend::timer || alloc_spec_) {
    environment_["LD_PRELOAD"] = preload_list(agent, options.command.front());
  }

  // It has no name, so nothing is left behind if we are killed. Only touched pages take memory.
  memory_ = File(memfd_create(channel_name, MFD_CLOEXEC | MFD_ALLOW_SEALING), channel_name);
  void* memory = MAP_FAILED;
  if (memory_.is_open() && ftruncate(memory_.descriptor(), sizeof(Channel)) == 0) {
    fcntl(memory_.descriptor(), F_ADD_SEALS, F_SEAL_SHRINK);
    memory =
        mmap(nullptr, sizeof(Channel), PROT_READ | PROT_WRITE, MAP_SHARED, memory_.descriptor(), 0);
  }
  if (memory == MAP_FAILED) throw_system_error("", "share memory with the agent");
  environment_[channel_variable] = fmt::format("/proc/{}/fd/{}", getpid(), memory_.descriptor());

  channel_ = static_cast<Channel*>(memory);
  const size_t stack_bytes = options.stack_bytes != 0 ? options.stack_bytes : SIZE_MAX;
  channel_->settings = {.timer_period_ns = cpu_spec_ ? period_ns_ : 0,
                        .alloc_period_bytes = alloc_spec_ ? options.events[*alloc_spec_].period : 0,
                        .stack_bytes = std::min(stack_bytes, most_agent_stack_bytes),
                        .reports_processes = backend == Backend::timer};
  channel_->last_drain_ns = now_ns();
}

AgentSource::~AgentSource() {
  channel_->is_closed = true;
  munmap(channel_, sizeof(Channel));
}

void AgentSource::drain(std::vector<Event>& events) {
  const auto visit = [&](const auto& message) {
    decode(message.header, {message.payload.data(), message.payload.size()}, events);
  };
  const size_t before = events.size();
  channel_->small.drain(visit);
  channel_->large.drain(visit);
  is_busy_ = events.size() - before > 100;
  channel_->last_drain_ns = now_ns();
}

// The agent does not wake us, which would cost it a system call.
int64_t AgentSource::patience_ns() const {
  return is_busy_ ? millisecond_ns : Source::patience_ns();
}

Loss AgentSource::losses() const {
  return {.records = channel_->lost_messages,
          .labels = channel_->lost_labels,
          .untracked_blocks = channel_->untracked_blocks};
}

// A faulty program can write anything here, so `header` is a copy, and its size is not trusted.
void AgentSource::decode(MessageHeader header, std::string_view room,
                         std::vector<Event>& events) const {
  const std::string_view payload = room.substr(0, header.payload_bytes);
  const auto [first, second, third, fourth] = header.numbers;
  const auto add = [&](auto what) {
    events.push_back({header.time_ns, header.pid, header.tid, std::move(what)});
  };
  const auto add_hit = [&](std::optional<size_t> spec, Hit hit) {
    const std::optional<ThreadState> state = value_at<ThreadState>(payload, 0);
    if (!state || !spec) return;
    hit.spec = *spec;
    add(ThreadName{std::string(text_at({state->name.data(), state->name.size()}, 0))});
    hit.stack = {state->registers, std::string(payload.substr(sizeof(ThreadState)))};
    add(std::move(hit));
  };
  switch (header.kind) {
    case MessageKind::exec:
      add(Exec{std::string(payload)});
      // The agent knows only of files, so generated code may be anywhere else.
      return add(Mapping{.end = UINT64_MAX});
    case MessageKind::mapping:
      return add(Mapping{first, second, third, without_links(payload)});
    case MessageKind::thread_start:
      return add(ThreadStart{static_cast<int>(first), static_cast<int>(second)});
    case MessageKind::thread_end:
      return add(ThreadEnd{});
    case MessageKind::timer:
      return add_hit(cpu_spec_, {.count = static_cast<int64_t>(first),
                                 .value = static_cast<int64_t>(first * period_ns_)});
    case MessageKind::labels:
      return add(Labels{std::string(payload)});
    case MessageKind::request:
      return add(static_cast<Request>(first));
    case MessageKind::allocation:
      return add_hit(alloc_spec_, {.count = blocks_in(fourth, third, header.time_ns),
                                   .value = static_cast<int64_t>(fourth),
                                   .block = Block{static_cast<Allocator>(first), second, third}});
    case MessageKind::release:
      return add(Block{static_cast<Allocator>(first), second, third});
  }
}

}  // namespace profconv::sampler
