// The recorder's end of the channel to the agent, and so the timer backend.
#pragma once

#include "libconvert/io/file.h"
#include "sampler/agent/channel.h"
#include "sampler/options.h"
#include "sampler/sources/source.h"
#include "sampler/target.h"

namespace profconv::sampler {

// Whether a module of this name is the agent, whose frames are no part of the program.
bool is_agent(std::string_view module_name);

class AgentSource : public Source {
 public:
  // Throws if the agent is missing, or cannot be loaded into the command.
  explicit AgentSource(const RecordOptions& options);
  AgentSource(const AgentSource&) = delete;
  AgentSource& operator=(const AgentSource&) = delete;
  ~AgentSource() override;

  // What the command must be started with.
  [[nodiscard]] const Environment& environment() const { return environment_; }

  void drain(std::vector<Event>& events) override;
  [[nodiscard]] Loss losses() const override { return {.records = channel_->lost_messages}; }

 private:
  void decode(MessageHeader header, std::string_view room, std::vector<Event>& events) const;

  size_t cpu_spec_;
  int64_t period_ns_;
  File memory_;
  Channel* channel_ = nullptr;
  Environment environment_;
};

}  // namespace profconv::sampler
