#include "formats/collapsed/writer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/collapsed/line.h"
#include "formats/shared/input_limits.h"
#include "formats/shared/stack_order.h"
#include "libconvert/support/limits.h"
#include "libconvert/support/units.h"

namespace profconv::collapsed {
namespace {

constexpr size_t block_bytes = size_t{512} << 10U;
constexpr size_t max_line_bytes = 60'000'000;
static_assert(max_line_bytes < max_record_bytes, "what is written must read back");

// The text of each frame in use. The format has no escapes, so separators in a name are replaced.
std::vector<std::string> frame_texts(const Tables& tables, bool annotate) {
  std::vector<uint8_t> is_used(tables.frames.size());
  for (size_t i = 1; i < tables.stacks.size(); ++i)
    is_used[index_of(tables.stacks.last_of(id_at<StackId>(i)))] = 1;
  std::vector<std::string> texts(tables.frames.size());
  for (size_t i = 1; i < texts.size(); ++i) {
    if (is_used[i] == 0) continue;
    const auto id = id_at<FrameId>(i);
    std::string& text = texts[i];
    text = tables.name_of(tables.frames[id].function);
    std::replace(text.begin(), text.end(), ';', ':');
    std::replace_if(
        text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r' || c == '\0'; }, ' ');
    if (text.empty()) text = "[unknown]";
    if (annotate) text += suffix_of(tables.frames[id].kind);
  }
  return texts;
}

// One column of numbers: a metric's weight for each stack.
struct WeightColumn {
  WeightColumn(const Profile& profile, MetricId metric)
      : weights(profile.tables.stacks.size()), decimals(profile.tables.metric(metric).decimals) {
    profile.samples.for_each([&](const Sample& sample) {
      if (sample.metric == metric) weights[index_of(sample.stack)] += sample.weight(profile.weight);
    });
  }

  [[nodiscard]] double size() const {
    double sum = 0;
    for (const int64_t weight : weights) sum += std::abs(static_cast<double>(weight));
    return sum;
  }

  // Brings the total to that of `other`, with two more decimals if there is room for them.
  void scale_to(const WeightColumn& other) {
    if (size() == 0 || other.size() == 0) return;
    const int more_decimals = other.size() < 1e12 ? 2 : 0;
    const double factor = other.size() / size() * std::pow(10, more_decimals);
    for (int64_t& weight : weights) weight = std::llround(static_cast<double>(weight) * factor);
    decimals = other.decimals + more_decimals;
  }

  std::vector<int64_t> weights;
  int decimals;
};

std::vector<WeightColumn> columns_of(const Profile& profile, Comparison comparison) {
  std::vector<WeightColumn> columns;
  if (comparison == Comparison::none) {
    columns.emplace_back(profile, profile.chosen_metric());
    return columns;
  }
  columns.emplace_back(profile, profile.tables.find_metric("before").value());
  columns.emplace_back(profile, profile.tables.find_metric("after").value());
  if (comparison == Comparison::by_share) columns[0].scale_to(columns[1]);
  return columns;
}

// Visits the tree depth first, callees in order of name, with the length of each stack's text.
template <class Visit>
void visit_sorted(const StackTable& stacks, const std::vector<std::string>& texts, Visit visit) {
  std::vector<StackId> first_callee(stacks.size());
  std::vector<StackId> next_sibling(stacks.size());
  for (size_t i = 1; i < stacks.size(); ++i) {
    const auto stack = id_at<StackId>(i);
    next_sibling[i] = std::exchange(first_callee[index_of(stacks.parent_of(stack))], stack);
  }
  const auto text_of = [&](StackId stack) -> const std::string& {
    return texts[index_of(stacks.last_of(stack))];
  };
  std::vector<uint32_t> text_sizes;  // Unlike the texts, these fit the processor's cache.
  text_sizes.reserve(texts.size());
  for (const std::string& text : texts) text_sizes.push_back(static_cast<uint32_t>(text.size()));
  std::vector<std::pair<StackId, size_t>> pending{{StackId::root, 0}};
  while (!pending.empty()) {
    const auto [stack, length] = pending.back();
    pending.pop_back();
    visit(stack, length);
    const auto first = static_cast<ptrdiff_t>(pending.size());
    for (StackId callee = first_callee[index_of(stack)]; callee != StackId::root;
         callee = next_sibling[index_of(callee)]) {
      pending.emplace_back(callee, length + text_sizes[index_of(stacks.last_of(callee))] + 1);
      prefetch(&first_callee[index_of(callee)]);
    }
    if (pending.end() - pending.begin() < first + 2) continue;
    std::sort(pending.begin() + first, pending.end(),
              [&](const auto& a, const auto& b) { return text_of(a.first) > text_of(b.first); });
  }
}

// The frames of one stack after another, as text.
class StackText {
 public:
  StackText(const StackTable& stacks, const std::vector<std::string>& frame_texts)
      : path_(stacks), frame_texts_(frame_texts) {}

  void prefetch(StackId stack) const { path_.prefetch(stack); }

  // Valid until the next call.
  std::string_view of(StackId stack) {
    const size_t kept = path_.move_to(stack);
    lengths_.resize(kept + 1);
    text_.resize(lengths_.back());
    for (size_t level = kept; level < path_.depth(); ++level) {
      text_.append(frame_texts_[index_of(path_.frame_at(level))]).push_back(';');
      lengths_.push_back(text_.size());
    }
    return std::string_view(text_).substr(0, text_.size() - 1);
  }

 private:
  StackPath path_;
  const std::vector<std::string>& frame_texts_;
  std::string text_;
  std::vector<size_t> lengths_;  // Of the path's first so many frames.
};

// Whether a reader would take this line for a comment, a heading or a table row. An empty frame in
// front prevents that.
bool reads_as_junk(std::string_view frames) {
  return frames.starts_with('#') || frames.starts_with("//") || frames.starts_with(' ') ||
         frames.starts_with('\t') ||
         (!has_callees(frames) && (frames.ends_with(':') || is_row(frames)));
}

}  // namespace

std::string_view suffix_of(FrameKind kind) {
  switch (kind) {
    case FrameKind::interpreted:
      return "_[0]";
    case FrameKind::compiled_c1:
      return "_[1]";
    case FrameKind::managed:
    case FrameKind::compiled:
      return "_[j]";
    case FrameKind::inlined:
    case FrameKind::native_inlined:
    case FrameKind::object_class:
      return "_[i]";
    case FrameKind::kernel:
    case FrameKind::object_class_large:
      return "_[k]";
    default:
      return "";
  }
}

void write(const Profile& profile, const WriteOptions& options, Output& output,
           Diagnostics& /*diagnostics*/) {
  const StackTable& stacks = profile.tables.stacks;
  const std::vector<std::string> texts = frame_texts(profile.tables, options.shape.annotate);
  const std::vector<WeightColumn> columns = columns_of(profile, options.comparison);

  std::vector<std::vector<StackId>> blocks(1);
  size_t filled_bytes = 0;
  visit_sorted(stacks, texts, [&](StackId stack, size_t length) {
    const auto weighs = [&](const WeightColumn& column) {
      return column.weights[index_of(stack)] != 0;
    };
    if (std::none_of(columns.begin(), columns.end(), weighs)) return;
    if (length > max_line_bytes) {
      throw_past_limit(max_line_bytes, "bytes in the text of one stack", "write another format");
    }
    if (filled_bytes >= block_bytes) {
      blocks.emplace_back();
      filled_bytes = 0;
    }
    blocks.back().push_back(stack);
    filled_bytes += length;
  });

  output.write_blocks(options.jobs, blocks.size(), [&](size_t block, std::string& text) {
    StackText stack_text(stacks, texts);
    for (const StackId stack : blocks[block]) stack_text.prefetch(stack);
    for (const StackId stack : blocks[block]) {
      const std::string_view frames = stack_text.of(stack);
      if (reads_as_junk(frames)) text += ';';
      text += frames;
      for (const WeightColumn& column : columns) {
        text += ' ';
        text += format_decimal(column.weights[index_of(stack)], column.decimals);
      }
      text += '\n';
    }
  });
}

}  // namespace profconv::collapsed
