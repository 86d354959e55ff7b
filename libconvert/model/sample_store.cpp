#include "libconvert/model/sample_store.h"

#include <algorithm>
#include <queue>
#include <tuple>
#include <vector>

#include "libconvert/model/spill_file.h"

namespace profconv {
namespace {

using Visit = std::function<void(std::span<const Sample>)>;

std::pair<uint32_t, int64_t> sort_key(SampleOrder order, const Sample& sample) {
  if (order == SampleOrder::as_added) return {};
  return {order == SampleOrder::by_time ? 0 : index_of(sample.thread), sample.time_ns};
}

// Reads a sorted run on disk, or the one that is still in memory.
struct RunCursor {
  std::span<const Sample> rest{};
  std::vector<Sample> block{};
  size_t next_block = 0;
};

void merge_runs(const SpillFile& file, std::span<const Sample> held, SampleOrder order,
                const Visit& visit) {
  std::vector<RunCursor> cursors(file.run_count() + 1);
  cursors.back().rest = held;
  // The run's number breaks ties, which keeps the sort stable.
  using Head = std::pair<std::pair<uint32_t, int64_t>, size_t>;
  const auto head_of = [&](size_t run) -> std::optional<Head> {
    RunCursor& cursor = cursors[run];
    if (cursor.rest.empty() && run < file.run_count()) {
      file.read_block(run, cursor.next_block++, cursor.block);
      cursor.rest = cursor.block;
    }
    if (cursor.rest.empty()) return std::nullopt;
    return Head{sort_key(order, cursor.rest.front()), run};
  };
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
  for (size_t run = 0; run < cursors.size(); ++run) {
    if (const auto head = head_of(run)) heads.push(*head);
  }

  constexpr size_t merged_samples = 4096;
  std::vector<Sample> merged;
  while (!heads.empty()) {
    std::optional<Head> head = heads.top();
    heads.pop();
    const size_t run = head->second;
    for (; head && (heads.empty() || *head < heads.top()); head = head_of(run)) {
      merged.push_back(cursors[run].rest.front());
      cursors[run].rest = cursors[run].rest.subspan(1);
      if (merged.size() < merged_samples) continue;
      visit(merged);
      merged.clear();
    }
    if (head) heads.push(*head);
  }
  if (!merged.empty()) visit(merged);
}

}  // namespace

SampleStore::SampleStore(SampleOrder order, size_t budget) : order_(order), budget_(budget) {}
SampleStore::SampleStore(PodVector<Sample> samples) : held_(std::move(samples)) {}
SampleStore::SampleStore(SampleStore&&) noexcept = default;
SampleStore& SampleStore::operator=(SampleStore&&) noexcept = default;
SampleStore::~SampleStore() = default;

void SampleStore::for_each_block(const Visit& visit) const {
  sort_held();
  if (spilled_) {
    merge_runs(*spilled_, held_, order_, visit);
  } else if (!held_.empty()) {
    visit(held_);
  }
}

void SampleStore::rewrite(const std::function<bool(Sample&)>& edit) {
  if (spilled_) {
    SampleStore edited(order_, budget_);
    spill();
    held_ = {};
    for_each([&](Sample sample) {
      if (edit(sample)) edited.add(sample);
    });
    *this = std::move(edited);
    return;
  }
  size_t kept = 0;
  for (Sample& sample : held_) {
    if (edit(sample)) held_[kept++] = sample;
  }
  held_.resize(kept);
  sorted_ = false;
}

void SampleStore::sort_held() const {
  if (sorted_ || order_ == SampleOrder::as_added) return;
  const auto before = [this](const Sample& a, const Sample& b) {
    return sort_key(order_, a) < sort_key(order_, b);
  };
  if (!std::is_sorted(held_.begin(), held_.end(), before)) {
    std::stable_sort(held_.begin(), held_.end(), before);
  }
  sorted_ = true;
}

void SampleStore::spill() {
  if (!spilled_) spilled_ = std::make_unique<SpillFile>();
  sort_held();
  spilled_->add_run(held_);
  spilled_count_ += held_.size();
  held_.resize(0);
}

}  // namespace profconv
