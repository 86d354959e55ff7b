#include "formats/convert.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "libconvert/query/sources.h"
#include "libconvert/support/text.h"
#include "profconv/error.h"

namespace profconv {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> files_below(const std::string& directory) {
  std::vector<std::string> files;
  try {
    for (auto entry = fs::recursive_directory_iterator(directory); entry != end(entry); ++entry) {
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (entry->is_regular_file()) {
        files.push_back(entry->path().string());
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw Error(ErrorKind::io, directory, "cannot list all of it: " + error.code().message());
  }
  if (files.empty()) throw Error(ErrorKind::bad_input, directory, "is a directory with no files");
  std::sort(files.begin(), files.end());
  return files;
}

bool is_directory(const std::string& path) {
  std::error_code unknown;
  return path != "-" && fs::is_directory(path, unknown);
}

// A killed JVM can leave its last file empty, which must not cost the rest of its repository.
std::vector<std::string> without_empty_files(std::vector<std::string> files,
                                             Diagnostics& diagnostics) {
  const auto is_empty = [](const std::string& file) {
    std::error_code unknown;
    return fs::file_size(file, unknown) == 0;
  };
  if (std::all_of(files.begin(), files.end(), is_empty)) return files;
  for (const std::string& file : files) {
    if (is_empty(file)) diagnostics.warn("empty-file", file + ": is empty, and was left out");
  }
  std::erase_if(files, is_empty);
  return files;
}

}  // namespace

std::vector<std::string> expand_directories(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    const std::vector<std::string> more =
        is_directory(path) ? files_below(path) : std::vector{path};
    files.insert(files.end(), more.begin(), more.end());
  }
  return files;
}

Profile load_files(const InputFiles& files, const Query& query, Diagnostics& diagnostics) {
  if (std::count(files.paths.begin(), files.paths.end(), "-") > 1) {
    throw Error(ErrorKind::bad_option, "", "standard input (-) can be read only once");
  }
  std::vector<Input> inputs;
  for (const std::string& path : files.paths) {
    for (const std::string& file : without_empty_files(expand_directories({path}), diagnostics)) {
      inputs.push_back(Input::from_path(file));
    }
  }
  return load_inputs(std::move(inputs), files.format, query, diagnostics);
}

Profile load_inputs(std::vector<Input> inputs, const std::string& format, const Query& query,
                    Diagnostics& diagnostics) {
  const Format* forced = format.empty() ? nullptr : &input_format_named(format);
  const DetectFormat detect = [&](Input& input) {
    const Format& found = forced != nullptr ? *forced : detect_format(input);
    return SourceFormat{std::string(found.name), found.open};
  };
  return load(std::move(inputs), detect, query, diagnostics);
}

std::string stem_of(const std::string& path) {
  if (path == "-") return "stdin";
  std::error_code unknown;
  fs::path name = fs::absolute(path, unknown).lexically_normal();
  name = (name.has_filename() ? name : name.parent_path()).filename();
  if (is_directory(path)) return name.empty() ? "profile" : name.string();
  if (lower_case(name.extension().string()) == ".gz") name = name.stem();
  name = name.stem();
  return (name.extension() == ".speedscope" ? name.stem() : name).string();
}

const Format* format_of_file(const std::string& path) {
  std::error_code unknown;
  if (!fs::is_regular_file(path, unknown)) return nullptr;
  try {
    Input input = Input::from_path(path);
    return &detect_format(input);
  } catch (const Error&) {
    return nullptr;
  }
}

void refuse_to_replace_recording(const std::string& path) {
  const Format* format = format_of_file(path);
  if (format == nullptr || format->name != "jfr") return;
  throw Error(ErrorKind::io, path,
              "is a recording, and stays as it is; remove it, or name another output");
}

Output open_output(const std::string& path, const std::vector<std::string>& input_paths) {
  const std::string target = path == "-" ? "/dev/stdout" : path;
  std::error_code unknown;
  if (fs::is_regular_file(target, unknown)) {
    for (const std::string& input : expand_directories(input_paths)) {
      if (!fs::equivalent(input == "-" ? "/dev/stdin" : input, target, unknown)) continue;
      throw Error(ErrorKind::bad_option, target, "is an input too; give -o another name");
    }
  }
  Output output = Output::to_path(path);
  if (lower_case(path).ends_with(".gz")) output.compress();
  return output;
}

const Format& output_format_for(const std::string& path, const std::string& format_name) {
  if (!format_name.empty()) return output_format_named(format_name);
  const bool is_stream = path == "-" || path == "/dev/stdout" || path == "/dev/null";
  return is_stream ? output_format_named("collapsed") : output_format_of(path);
}

void fail_on_warnings(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    if (diagnostic.severity != Severity::warning) continue;
    throw Error(ErrorKind::bad_input, "", diagnostic.text() + " (an error under --strict)");
  }
}

void write_profile(const Format& format, const Profile& profile, const WriteOptions& options,
                   Output& output, Diagnostics& diagnostics) {
  blame(profile.origins.empty() ? "" : profile.origins.front().name,
        [&] { format.write(profile, options, output, diagnostics); });
}

Profile convert(const Conversion& conversion, Diagnostics& diagnostics) {
  const Format& format = output_format_for(conversion.output_path, conversion.output_format);
  Query query = conversion.query;
  query.detail = format.detail;
  validate(query.selection, query.shape);
  Output output = open_output(conversion.output_path, conversion.inputs.paths);
  Profile profile = load_files(conversion.inputs, query, diagnostics);
  if (conversion.strict) fail_on_warnings(diagnostics);
  write_profile(format, profile,
                {.selection = query.selection, .shape = query.shape, .jobs = query.jobs}, output,
                diagnostics);
  if (conversion.strict) fail_on_warnings(diagnostics);
  output.commit();
  return profile;
}

}  // namespace profconv
