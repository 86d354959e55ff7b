#include "libconvert/pipeline/sources.h"

#include <fmt/core.h>

#include <atomic>

#include "libconvert/pipeline/input_budget.h"
#include "libconvert/pipeline/joinable_reader.h"
#include "libconvert/pipeline/source_marks.h"
#include "libconvert/query/window.h"
#include "libconvert/support/ordered_work.h"
#include "profconv/error.h"

namespace profconv {
namespace {

// Called on the batch's thread. The batch lasts until the `Finish` has run.
using TakeBatch = std::function<Finish(Batch&, Source&)>;

// Runs readers' tasks. Only so much input for each thread is in work at once.
class TaskRun {
 public:
  TaskRun(const Needs& needs, TakeBatch take)
      : jobs_(needs.jobs), most_bytes_(input_budget_bytes(needs)), take_(std::move(take)) {}

  void run(const std::function<Work()>& next) {
    run_in_order(jobs_, next, [this] { return bytes_in_work_ > most_bytes_; });
  }

  // Empty at the end of the source.
  Work next_work(Source& source, const Needs& needs) {
    Task task;
    with_error_place(source.origin.name, [&] { task = source.reader->next_task(); });
    // After a reader's last task, the input is that task's to use.
    const uint64_t position = task ? source.input.position() : 0;
    const uint64_t bytes = position - std::min(position, std::exchange(position_, position));
    if (!task) return nullptr;
    bytes_in_work_ += bytes;
    return
        [this, &source, bytes, own_needs = std::make_shared<Needs>(needs_of_source(source, needs)),
         task = std::move(task)]() -> Finish {
          auto batch = std::make_shared<Batch>(*own_needs, source.index);
          Finish finish;
          with_error_place(source.origin.name, [&] {
            task(*batch);
            finish = take_(*batch, source);
          });
          return [this, &source, bytes, own_needs, batch, finish = std::move(finish)] {
            with_error_place(source.origin.name, finish);
            bytes_in_work_ -= bytes;
          };
        };
  }

 private:
  const unsigned jobs_;
  const uint64_t most_bytes_;
  const TakeBatch take_;
  uint64_t position_ = 0;
  std::atomic<uint64_t> bytes_in_work_ = 0;
};

void close(Source& source, Diagnostics& diagnostics) {
  if (!source.input.damage().empty()) {
    source.reader->diagnostics.warn("cut-gzip", source.input.damage());
  }
  if (std::string change = source.input.change(); !change.empty()) {
    source.reader->diagnostics.warn("changed-file", std::move(change));
  }
  diagnostics.merge(source.reader->diagnostics, source.origin.name);
  source.metrics_are_events = source.reader->metrics_are_events();
  source.reader.reset();
  source.input.close_until_needed();
}

}  // namespace

void with_error_place(const std::string& place, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    if (error.has_place() || error.kind() == ErrorKind::bad_option) throw;
    throw Error(error.kind(), place, error.what());
  }
}

Sources::Sources(std::vector<Input> inputs, const DetectFormat& detect, const Needs& needs)
    : detect_(detect), needs_(needs) {
  for (size_t i = 0; i < inputs.size(); ++i) sources_.emplace_back(std::move(inputs[i])).index = i;
}

void Sources::open(Source& source) {
  with_error_place(source.origin.name, [&] {
    if (!source.open) {
      if (is_read_again_) source.input.allow_rewind();
      SourceFormat format = detect_(source.input);
      source.origin.format = std::move(format.name);
      source.open = std::move(format.open);
    }
    source.reader = source.open(source.input, needs_);
  });
}

void Sources::survey() {
  for (Source& source : sources_) {
    open(source);
    with_error_place(source.origin.name, [&] { survey(source); });
    if (sources_.size() > 1) source.input.close_until_needed();
  }
  surveyed_ = true;
}

void Sources::survey(Source& source) {
  if (const auto extent = source.reader->survey()) {
    source.extent = *extent;
    if (source.input.can_rewind()) source.input.rewind();
    return;
  }
  source.input.allow_rewind();
  const Needs only_times{.jobs = needs_.jobs};
  source.reader = source.open(source.input, only_times);
  TaskRun tasks(only_times, [](Batch& batch, Source& each) -> Finish {
    return [&] { each.learn_extent(batch); };
  });
  tasks.run([&] { return tasks.next_work(source, only_times); });
  source.reader.reset();
  source.input.rewind();
}

// `first` is the first input of its format, and none after it has been decoded yet.
void Sources::join_from(size_t first) {
  if (dynamic_cast<JoinableReader*>(sources_[first].reader.get()) == nullptr) return;
  std::vector<JoinableReader*> readers;
  for (size_t i = first; i < sources_.size(); ++i) {
    Source& source = sources_[i];
    if (!source.reader) open(source);
    if (source.origin.format == sources_[first].origin.format)
      readers.emplace_back(&dynamic_cast<JoinableReader&>(*source.reader))->input_index = i;
    if (i + 1 < sources_.size())
      with_error_place(source.origin.name, [&] { source.input.set_aside(); });
  }
  readers.front()->join(readers, readers.size() < sources_.size());
}

void Sources::take_all_but_samples(Batch& batch, Source& source, Diagnostics& diagnostics) const {
  if (!surveyed_) source.learn_extent(batch);
  std::vector<std::string>& writers = source.origin.writers;
  if (!batch.writer.empty() && std::count(writers.begin(), writers.end(), batch.writer) == 0) {
    writers.push_back(batch.writer);
  }
  if (!batch.remarks.empty()) source.origin.remarks = std::move(batch.remarks);
  diagnostics.merge(batch.diagnostics, source.origin.name);
  batch.finish_events();
}

void Sources::decode(const RowFilter& filter, Collector& collector,
                     const std::function<void(double)>& progress, Diagnostics& diagnostics) {
  TaskRun tasks(needs_, [&](Batch& batch, Source& source) -> Finish {
    std::shared_ptr<SelectedRows> selected;
    if (!needs_.events.skips_samples)
      selected = std::make_shared<SelectedRows>(batch, source, filter);
    return [&, selected] {
      take_all_but_samples(batch, source, diagnostics);
      if (selected) collector.add(batch, *selected, source);
    };
  });
  size_t current = 0;
  Needs batch_needs = needs_;
  tasks.run([&]() -> Work {
    if (current == sources_.size()) return nullptr;
    Source& source = sources_[current];
    if (!source.reader) open(source);
    if (joined_formats_.insert(source.origin.format).second) join_from(current);
    batch_needs.step_ns = collector.step_ns();  // Finer sums would only be summed again.
    batch_needs.crowded_labels = collector.crowded_labels();
    if (Work work = source.is_left_out ? nullptr : tasks.next_work(source, batch_needs)) {
      if (!progress) return work;
      const double done = static_cast<double>(current) + source.input.fraction_read().value_or(-1);
      progress(done / static_cast<double>(sources_.size()));
      return work;
    }
    ++current;
    // Its tasks may still be running, so closing waits for its turn.
    return [&]() -> Finish { return [&] { close(source, diagnostics); }; };
  });
}

std::vector<Input> Sources::show_events(Diagnostics& diagnostics) {
  is_read_again_ = true;
  const ThreadFilter all_threads(Selection{});
  const std::vector<LabelTest> no_tests;
  Collector unused(needs_);
  try {
    decode({all_threads, no_tests}, unused, nullptr, diagnostics);
  } catch (const Error& error) {
    throw_root_cause(error);
    throw;
  }
  std::vector<Input> inputs;
  for (Source& source : sources_) {
    source.input.rewind();
    inputs.push_back(std::move(source.input));
  }
  return inputs;
}

Extent Sources::extent() const {
  std::optional<Extent> all;
  for (const Source& source : sources_) {
    const Extent one = source.whole_extent();
    if ((one.timed || source.is_left_out) && !one.range.is_known()) continue;
    if (!all) all = one;
    if (all->clock != one.clock) return {};
    all->timed = all->timed && one.timed;
    all->range.extend(one.range);
  }
  return all && all->range.is_known() ? *all : Extent{};
}

void Sources::require_times() const {
  for (const Source& source : sources_) {
    if (!source.extent.timed) with_error_place(source.origin.name, throw_untimed);
    if (source.extent.clock == sources_.front().extent.clock) continue;
    throw Error(
        ErrorKind::bad_query, source.origin.name,
        fmt::format("is not on the clock of {}, so one window cannot apply to both; convert "
                    "them apart",
                    sources_.front().origin.name));
  }
}

void Sources::throw_root_cause(const Error& error) const {
  if (error.kind() != ErrorKind::bad_input) return;
  for (const Source& source : sources_) {
    const std::string& name = source.origin.name;
    if (!std::string_view(error.what()).starts_with(name + ": ")) continue;
    for (const std::string& cause : {source.input.change(), source.input.damage()}) {
      if (!cause.empty()) throw Error(ErrorKind::bad_input, name, cause);
    }
  }
}

std::string Sources::name() const {
  if (sources_.empty()) return "";
  const std::string& first = sources_.front().origin.name;
  return sources_.size() == 1 ? first : fmt::format("{} (and {} more)", first, sources_.size() - 1);
}

}  // namespace profconv
