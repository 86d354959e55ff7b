#include "cli/help.h"

#include <fmt/core.h>

#include <sstream>

#include "libconvert/support/text.h"

namespace profconv::cli {
namespace {

constexpr size_t text_column = 32;
constexpr size_t line_columns = 100;

// `head`, then `text` from `text_column` on, in as many lines as it takes.
std::string beside(const std::string& head, const std::string& text) {
  std::string lines;
  std::string line = fmt::format("{:<{}} ", head, text_column - 2);
  std::istringstream words(text);
  for (std::string word; words >> word; line += ' ' + word) {
    if (line.size() + 1 + word.size() <= line_columns) continue;
    lines += line + '\n';
    line.assign(text_column - 1, ' ');
  }
  return lines + line + '\n';
}

std::string describe(const OptionHelp& option) {
  std::string head = option.short_name.empty() ? "      " : "  -" + option.short_name + ", ";
  head += "--" + option.name + (option.value_name.empty() ? "" : " " + option.value_name);
  std::string lines = beside(head, option.text + (option.is_repeatable ? "; repeatable" : ""));
  if (option.values.empty()) return lines;
  return lines + beside("", "[" + list_some(option.values, option.values.size()) + "]");
}

}  // namespace

std::string render_help(const std::string& usage, const std::vector<OptionHelp>& options,
                        const std::string& examples) {
  std::string help = usage + '\n';
  std::string section;
  for (const OptionHelp& option : options) {
    if (option.section != section) help += '\n' + option.section + ":\n";
    section = option.section;
    help += describe(option);
  }
  return help + '\n' + examples + '\n';
}

}  // namespace profconv::cli
