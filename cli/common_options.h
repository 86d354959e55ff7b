// The groups of options that several subcommands share. Most start a section of the help.
#pragma once

#include <string>

#include "cli/parser.h"
#include "libconvert/support/ordered_work.h"
#include "profconv/options.h"

namespace profconv::cli {

struct RunOptions {
  std::string input_format{};
  unsigned jobs = available_jobs();
  bool strict = false;
  bool quiet = false;
};

// `--format`, in the current section.
void add_format_option(Parser& parser, std::string& name);
void add_selection_options(Parser& parser, Selection& selection);
// `--simple`, `--raw-names`, `--lines`, `--hide`, `--root` and `--skip`.
void add_frame_options(Parser& parser, Shape& shape);
// Those, and the options that only a graph has.
void add_shape_options(Parser& parser, Shape& shape);
void add_run_options(Parser& parser, RunOptions& options);

}  // namespace profconv::cli
