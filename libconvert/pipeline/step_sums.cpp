#include "libconvert/pipeline/step_sums.h"

#include "libconvert/support/ordered_work.h"

namespace profconv {
namespace {

constexpr size_t samples_per_slice = 4096;

// Samples without a time are sharded by their stack. A small profile has one shard.
int64_t shard_key(const Sample& sample) {
  return sample.time_ns != 0 ? sample.time_ns : index_of(sample.stack) / 1024 % 16;
}

}  // namespace

void StepSums::add_all(std::span<Sample> samples) {
  const std::vector<Shard*> shards = sort_into_shards(samples);
  const size_t slices = samples.size() / samples_per_slice + 1;
  // First whether each sample starts a row, and then that row's position.
  std::vector<uint32_t> new_positions(samples.size());
  share_in_slices(shards.size(), shards.size() / slices + 1, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) sum(*shards[i], samples, new_positions);
  });

  const size_t old_rows = rows_.size();
  for (size_t i = 0; i < samples.size(); ++i) {
    if (std::exchange(new_positions[i], rows_.size()) != 0) rows_.push_back(samples[i]);
  }
  for (Shard* shard : shards) {
    std::vector<uint32_t>& positions = shard->positions;
    for (auto last = positions.rbegin(); last != positions.rend() && *last >= old_rows; ++last)
      *last = new_positions[*last - old_rows];
  }
}

std::vector<StepSums::Shard*> StepSums::sort_into_shards(std::span<const Sample> samples) {
  std::vector<Shard*> used;
  Shard* shard = nullptr;
  for (uint32_t i = 0; i < samples.size(); ++i) {
    if (i == 0 || shard_key(samples[i]) != shard_key(samples[i - 1]))
      shard = &shards_[shard_key(samples[i])];
    if (shard->incoming.empty()) used.push_back(shard);
    shard->incoming.push_back(i);
  }
  return used;
}

// Until the new rows are appended, a position past the last row stands for one of `samples`.
void StepSums::sum(Shard& shard, std::span<Sample> samples, std::span<uint32_t> new_positions) {
  std::vector<uint32_t>& positions = shard.positions;
  const auto row_at = [&](size_t number) -> Sample& {
    const size_t position = positions[number];
    return position < rows_.size() ? rows_[position] : samples[position - rows_.size()];
  };
  const auto find_or_add = [&](const Sample& sample) {
    return shard.index.find_or_add(key_hash(sample), shard.indexed, [&](uint32_t number) {
      return same_key(row_at(number), sample);
    });
  };
  const std::vector<uint32_t> incoming = std::exchange(shard.incoming, {});
  const bool is_first_batch = positions.empty();
  shard.index.reserve(std::max(positions.size(), incoming.size()));
  for (; shard.indexed < positions.size(); ++shard.indexed) find_or_add(row_at(shard.indexed));

  constexpr size_t ahead = 8;
  for (size_t i = 0; i < incoming.size(); ++i) {
    if (i + 2 * ahead < incoming.size()) {
      prefetch(&samples[incoming[i + 2 * ahead]].time_ns);
      prefetch(&samples[incoming[i + 2 * ahead]].stack);
      shard.index.prefetch(key_hash(samples[incoming[i + ahead]]));
    }
    const Sample& sample = samples[incoming[i]];
    if (const uint32_t number = find_or_add(sample); number < shard.indexed) {
      add_to(row_at(number), sample);
      continue;
    }
    ++shard.indexed;
    positions.push_back(static_cast<uint32_t>(rows_.size() + incoming[i]));
    new_positions[incoming[i]] = 1;
  }
  if (is_first_batch) shard = {.positions = std::move(positions), .index = {}, .incoming = {}};
}

}  // namespace profconv
