#include "cli/record/recording_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "formats/convert.h"
#include "formats/jfr/chunk_writer.h"
#include "libconvert/support/ordered_work.h"
#include "profconv/error.h"
#include "sampler/symbols/jit_map.h"

namespace profconv::cli {
namespace {

namespace fs = std::filesystem;

// As opposed to standard output, a device or a link, which must not be renamed over.
bool is_plain_file(const std::string& path) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  return path != "-" && (!fs::exists(status) || fs::is_regular_file(status));
}

}  // namespace

RecordingFile::RecordingFile(std::string output_path, const std::string& format_name)
    : output_path_(std::move(output_path)),
      format_(output_format_for(output_path_, format_name).name),
      is_direct_(format_ == "jfr" && is_plain_file(output_path_) &&
                 !output_path_.ends_with(".gz")) {
  std::error_code ignored;
  // Opening a pipe would wait for its reader, and closing it would send that reader away.
  if (!fs::is_fifo(output_path_, ignored)) open_output(output_path_, {});
  const std::string stem = is_plain_file(output_path_)
                               ? output_path_
                               : (fs::temp_directory_path() / "profconv").string();
  path_ = fmt::format("{}.{}.jfr", stem, getpid());
  file_ =
      File(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666), path_);
  if (!file_.is_open()) throw_system_error(path_, "create it");
}

RecordingFile::~RecordingFile() {
  if (!has_chunks_) unlink(path_.c_str());
}

void RecordingFile::write(const Tables& tables, std::span<const Sample> samples, TimeRange range) {
  file_.write(jfr::encode_chunk(tables, samples, range));
  has_chunks_ = true;
  if (!is_direct_ || path_ == output_path_) return;
  if (rename(path_.c_str(), output_path_.c_str()) != 0)
    throw_system_error(output_path_, "write it");
  path_ = output_path_;
}

void RecordingFile::clear() {
  if (ftruncate(file_.descriptor(), 0) != 0) throw_system_error(path_, "clear it");
}

void RecordingFile::name_late_jit_frames() const {
  const Format& jfr = output_format_named("jfr");
  Diagnostics ignored;
  Profile profile =
      load_files({{path_}}, {.shape = {.raw_names = true}, .detail = jfr.detail}, ignored);
  sampler::name_jit_frames(profile);
  Output output = Output::to_path(path_);
  jfr.write(profile, {}, output, ignored);
  output.commit();
}

void RecordingFile::finish(bool has_late_jit_maps, Diagnostics& diagnostics) {
  file_.close();
  if (has_late_jit_maps) name_late_jit_frames();
  if (is_direct_) return;
  try {
    convert({.inputs = {{path_}},
             .output_path = output_path_,
             .output_format = format_,
             .query = {.selection = {.allow_empty = true}, .jobs = available_jobs()}},
            diagnostics);
  } catch (const Error&) {
    diagnostics.note("kept-recording", "the recording is kept as " + path_);
    throw;
  }
  unlink(path_.c_str());
}

}  // namespace profconv::cli
