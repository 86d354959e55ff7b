#include "tests/support/fixtures.h"

namespace profconv::test {
namespace {

Profile load_one(const std::string& input, const Query& query, Diagnostics& diagnostics) {
  std::vector<Input> inputs;
  inputs.push_back(Input::from_memory("input", input));
  return load_inputs(std::move(inputs), "", query, diagnostics);
}

}  // namespace

std::string testdata(const std::string& name) {
  const PodVector<char> bytes = Input::from_path("testdata/" + name).read_all();
  return {bytes.begin(), bytes.end()};
}

std::string converted(const std::string& input, const std::string& format,
                      const Selection& selection, const Shape& shape, unsigned jobs) {
  const Format& writer = output_format_named(format);
  Diagnostics diagnostics;
  const Profile profile = load_one(
      input, {.selection = selection, .shape = shape, .detail = writer.detail, .jobs = jobs},
      diagnostics);
  std::string bytes;
  Output output = Output::to_memory(bytes);
  writer.write(profile, {.selection = selection, .shape = shape, .jobs = jobs}, output,
               diagnostics);
  output.commit();
  return bytes;
}

std::string collapsed(const std::string& input, const Selection& selection, const Shape& shape) {
  return converted(input, "collapsed", selection, shape);
}

int64_t total(const std::string& input, const Selection& selection) {
  const Profile profile = loaded(input, {.selection = selection});
  int64_t sum = 0;
  profile.samples.for_each([&](const Sample& sample) { sum += sample.weight(profile.weight); });
  return sum;
}

std::vector<std::string> warnings(const std::string& input, const Selection& selection) {
  Diagnostics diagnostics;
  load_one(input, {.selection = selection}, diagnostics);
  std::vector<std::string> lines;
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    if (diagnostic.severity == Severity::warning) lines.push_back(diagnostic.text());
  }
  return lines;
}

Profile loaded(const std::string& input, const Query& query) {
  Diagnostics diagnostics;
  return load_one(input, query, diagnostics);
}

Detail full_detail() {
  return {.all_metrics = true,
          .time = TimeDetail::exact,
          .threads = true,
          .all_labels = true,
          .names = NameDetail::styled,
          .lines = true,
          .tiers = true};
}

}  // namespace profconv::test
