#include "formats/chrome/json_stream.h"

#include <fmt/core.h>

#include "formats/common/input_limits.h"
#include "formats/common/json_scan.h"
#include "formats/common/text_scan.h"
#include "profconv/error.h"

namespace profconv::chrome {
namespace {

constexpr size_t npos = std::string_view::npos;

constexpr size_t kept_scalar_bytes = 64;

void append(PodVector<char>& text, std::string_view more) {
  text.resize(text.size() + more.size());
  std::copy_backward(more.begin(), more.end(), text.end());
}

// Blocks are cut after a member, so they begin with its comma; and many writers leave one at the
// end.
std::string_view without_outer_commas(std::string_view members) {
  members = trim(members);
  if (members.starts_with(',')) members.remove_prefix(1);
  if (members.ends_with(',')) members.remove_suffix(1);
  return trim(members);
}

}  // namespace

bool JsonStream::read_more(PodVector<char>& text) {
  const size_t before = text.size();
  const bool has_more = input_.append_to(text, block_bytes_);
  read_bytes_ += text.size() - before;
  return has_more;
}

bool JsonStream::has_pending() {
  if (taken_ < pending_.size()) return true;
  pending_.resize(0);
  taken_ = 0;
  while (pending_.size() == 0 && read_more(pending_)) {
  }
  return pending_.size() > 0;
}

void JsonStream::skip(size_t size) {
  for (; size > 0 && has_pending(); --size) ++taken_;
}

std::optional<char> JsonStream::peek() {
  while (has_pending() && is_blank(pending_[taken_])) ++taken_;
  return has_pending() ? std::optional(pending_[taken_]) : std::nullopt;
}

void JsonStream::expected(std::string_view what) const {
  throw Error(ErrorKind::bad_input, "",
              fmt::format("byte {}: is not valid JSON: {} is missing; mend it there, or save the "
                          "trace again",
                          offset(), what));
}

std::optional<std::string> JsonStream::next_key() {
  if (peek() == '{' || peek() == ',') {
    ++taken_;
  } else if (peek() && peek() != '}') {
    expected("a comma");
  }
  if (peek() == '}') {
    ++taken_;
    return std::nullopt;
  }
  if (peek() && peek() != '"') expected("a key");
  std::string key = take_scalar();
  if (peek() && peek() != ':') expected("a colon");
  if (peek()) ++taken_;
  if (peek()) return key;
  is_cut_ = true;
  return std::nullopt;
}

std::string JsonStream::take_scalar() {
  const bool is_string = peek() == '"';
  if (is_string) ++taken_;
  std::string kept;
  for (bool is_escaped = false; has_pending(); ++taken_) {
    const char c = pending_[taken_];
    if (is_string ? c == '"' && !is_escaped : c == ',' || c == '}' || is_blank(c)) {
      if (is_string) ++taken_;
      return kept;
    }
    is_escaped = c == '\\' && !is_escaped;
    if (kept.size() < kept_scalar_bytes) kept += c;
  }
  return {};
}

void JsonStream::enter() { opener_ = pending_[taken_++]; }

void JsonStream::put_back(std::string_view text) {
  if (text.empty()) return;
  pending_.resize(0);
  taken_ = 0;
  append(pending_, text);
}

bool JsonStream::next_block(JsonBlock& block) {
  if (opener_ == '\0') return false;
  const char opener = opener_;
  PodVector<char>& text = block.text;
  block.offset = offset() - 1;
  text.resize(0);
  text.push_back(opener);

  JsonNesting nesting;
  size_t members_end = 1;
  size_t close = npos;
  const auto scan = [&](std::string_view piece, size_t position) {
    const JsonNesting::Found found = nesting.scan(piece);
    if (found.last_member_end != npos) members_end = position + found.last_member_end;
    if (found.close != npos) close = position + found.close;
  };
  // Of what is pending, a small container takes only its own part, or many would cost square time.
  scan(pending(), 1);
  const std::string_view own = pending().substr(0, close);
  append(text, own);
  taken_ += own.size();
  while (close == npos && !is_cut_ && (members_end == 1 || text.size() < block_bytes_)) {
    if (text.size() > max_trace_event_bytes) {
      throw_past_limit(max_trace_event_bytes,
                       fmt::format("bytes in the event after byte {}", block.offset));
    }
    const size_t scanned = text.size();
    is_cut_ = !read_more(text);
    scan({text.data() + scanned, text.size() - scanned}, scanned);
  }

  const std::string_view all(text.data(), text.size());
  if (close != npos) {
    members_end = close;
    put_back(all.substr(close + 1));
  } else if (is_cut_) {
    lost_bytes_ = without_outer_commas(all.substr(members_end)).size();
  } else {
    put_back(all.substr(members_end));
  }
  if (close != npos || is_cut_) opener_ = '\0';

  const std::string_view members = without_outer_commas(all.substr(1, members_end - 1));
  const size_t first = members.empty() ? 1 : static_cast<size_t>(members.data() - all.data());
  std::fill(text.data() + 1, text.data() + first, ' ');
  text.resize(first + members.size());
  text.push_back(opener == '{' ? '}' : ']');
  return true;
}

}  // namespace profconv::chrome
