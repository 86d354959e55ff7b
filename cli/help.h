// The text of `profconv COMMAND --help`. packaging/ reads it to make the man pages and the shells'
// completions, so those follow the options by themselves, but depend on this layout.
#pragma once

#include <string>
#include <vector>

namespace profconv::cli {

struct OptionHelp {
  std::string section{};
  std::string name{};        // Without dashes, like the next.
  std::string short_name{};  // May be empty.
  std::string value_name{};  // Empty for a flag.
  std::string text{};
  std::vector<std::string> values{};  // The usual ones. Capitals stand for the user's own text.
  bool is_repeatable = false;
};

std::string render_help(const std::string& usage, const std::vector<OptionHelp>& options,
                        const std::string& examples);

}  // namespace profconv::cli
