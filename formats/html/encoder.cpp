#include "formats/html/encoder.h"

#include "formats/common/palette.h"
#include "libconvert/support/arithmetic.h"

namespace profconv::html {

Encoder::Encoder(const Profile& profile)
    : profile_(profile),
      tables_(profile.tables),
      metric_numbers_(tables_.metrics.size()),
      node_numbers_(tables_.stacks.size()),
      frame_numbers_(tables_.frames.size()),
      thread_numbers_(tables_.threads.size()),
      set_numbers_(tables_.label_sets.size()),
      latest_callee_(tables_.frames.size()) {
  counts_.cells.resize(profile.metrics.size());
  for (uint32_t number = 0; number < profile.metrics.size(); ++number) {
    metric_numbers_[index_of(profile.metrics[number])] = number;
  }
  profile.samples.for_each([&](const Sample& sample) { add_cell(sample); });
}

std::vector<const Column*> Encoder::columns() const {
  return {&frame_names_, &frame_colors_, &thread_table_,  &set_table_,    &forks_,
          &lengths_,     &callees_,      &metrics_,       &steps_,        &threads_,
          &label_sets_,  &stacks_,       &count_weights_, &value_weights_};
}

void Encoder::add_cell(const Sample& sample) {
  const uint32_t metric_number = metric_numbers_[index_of(sample.metric)];
  metrics_.add(metric_number);
  ++counts_.cells[metric_number];

  if (profile_.step_ns > 0) {
    const int64_t step =
        floor_divide(sample.time_ns - profile_.extent.range.start_ns, profile_.step_ns);
    steps_.add_signed(step - latest_step_);
    latest_step_ = step;
  }
  threads_.add(thread_numbers_.of(sample.thread, [&] { describe(sample.thread); }));
  label_sets_.add(set_numbers_.of(sample.labels, [&] { describe(sample.labels); }));

  const uint32_t node = node_numbers_[index_of(sample.stack)];
  stacks_.add(node);
  if (node == 0) add_branch(sample.stack);

  const Metric& metric = tables_.metric(sample.metric);
  if (metric.has_count) count_weights_.add_signed(sample.count);
  if (metric.has_value) value_weights_.add_signed(sample.value);
}

void Encoder::add_branch(StackId stack) {
  const StackTable& stacks = tables_.stacks;
  path_.clear();
  StackId fork = stack;
  for (; fork != StackId::root && node_numbers_[index_of(fork)] == 0;
       fork = stacks.parent_of(fork)) {
    path_.push_back(stacks.last_of(fork));
  }
  forks_.add(node_numbers_[index_of(fork)]);
  lengths_.add(path_.size());

  counts_.nodes += static_cast<uint32_t>(path_.size());
  for (uint32_t number = counts_.nodes; stack != fork; stack = stacks.parent_of(stack)) {
    node_numbers_[index_of(stack)] = --number;
  }

  FrameId caller = stacks.last_of(fork);
  for (; !path_.empty(); path_.pop_back()) {
    const FrameId frame = path_.back();
    FrameId& expected = latest_callee_[index_of(caller)];
    callees_.add(frame == expected ? 0 : frame_numbers_.of(frame, [&] { describe(frame); }));
    expected = frame;
    caller = frame;
  }
}

void Encoder::describe(FrameId frame) {
  const std::string name = tables_.name_of(tables_.frames[frame].function);
  frame_names_.add_text(name);
  const FrameColor color = color_of(name, tables_.frames[frame].kind);
  frame_colors_.add(color.family);
  frame_colors_.add(color.tint);
  frame_colors_.add(color.shade);
}

void Encoder::describe(ThreadId thread) {
  thread_table_.add_text(tables_.name_of(thread));
  const Thread facts = tables_.threads[thread];
  thread_table_.add_text(tables_.strings[facts.process_name]);
  thread_table_.add_text(std::to_string(facts.shown_id()));
}

void Encoder::describe(LabelSetId set) {
  const std::vector<LabelId> labels = tables_.label_sets.items_of(set);
  set_table_.add(labels.size());
  for (const LabelId label : labels) {
    set_table_.add_text(tables_.strings[tables_.labels[label].key]);
    set_table_.add_text(tables_.value_of(label));
  }
}

}  // namespace profconv::html
