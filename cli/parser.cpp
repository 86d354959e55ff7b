#include "cli/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <map>
#include <set>
#include <sstream>

#include "cli/console.h"
#include "libconvert/support/text.h"
#include "libconvert/support/units.h"
#include "profconv/error.h"

namespace profconv::cli {

namespace po = boost::program_options;

struct Parser::State {
  struct Binding {
    std::function<void(const std::string&)> take;
    bool repeatable = false;
  };

  void add(const char* names, const char* value_name, const char* help, Binding binding) {
    if (sections.empty()) sections.emplace_back("Options", help_columns);
    if (value_name == nullptr) {
      sections.back().add_options()(names, help);
    } else {
      sections.back().add_options()(names, po::value<std::string>()->value_name(value_name), help);
    }
    bindings[sections.back().options().back()->key("")] = std::move(binding);
  }

  [[nodiscard]] po::options_description all() const {
    po::options_description merged(help_columns);
    for (const po::options_description& section : sections) merged.add(section);
    return merged;
  }

  [[nodiscard]] std::string explain_unknown(const std::string& given) const {
    std::vector<std::string> names;
    names.reserve(bindings.size());
    for (const auto& binding : bindings) names.push_back("--" + binding.first);
    const std::string name = given.substr(0, given.find('='));
    return fmt::format("there is no option '{}'{}", name, did_you_mean(name, names));
  }

  static constexpr unsigned help_columns = 100;
  std::string command;
  std::string usage;
  std::string examples;
  std::vector<po::options_description> sections;
  std::map<std::string, Binding> bindings;
  std::vector<std::string>* operands = nullptr;
};

Parser::Parser(std::string command, std::string usage, std::string examples)
    : state_(std::make_unique<State>()) {
  state_->command = std::move(command);
  state_->usage = std::move(usage);
  state_->examples = std::move(examples);
}

Parser::~Parser() = default;

void Parser::section(const std::string& title) {
  state_->sections.emplace_back(title, State::help_columns);
}

void Parser::flag(const char* names, bool& target, const char* help) {
  state_->add(names, nullptr, help, {[&target](const std::string&) { target = true; }, true});
}

void Parser::option(const char* names, const char* value_name, std::string& target,
                    const char* help) {
  option(names, value_name, [&target](const std::string& value) { target = value; }, help);
}

void Parser::option(const char* names, const char* value_name, std::vector<std::string>& target,
                    const char* help) {
  state_->add(names, value_name, help,
              {[&target](const std::string& value) { target.push_back(value); }, true});
}

void Parser::option(const char* names, const char* value_name,
                    std::function<void(const std::string&)> take, const char* help) {
  state_->add(names, value_name, help, {std::move(take), false});
}

void Parser::operands(std::vector<std::string>& target) { state_->operands = &target; }

bool Parser::parse(const std::vector<std::string>& arguments) {
  bool wants_help = false;
  flag("help,h", wants_help, "print this help");
  const po::options_description all = state_->all();
  std::vector<po::option> given;
  try {
    const int style =
        po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    given = po::command_line_parser(arguments).options(all).style(style).run().options;
  } catch (const po::unknown_option& error) {
    fail(state_->explain_unknown(error.get_option_name()));
  } catch (const po::error& error) {
    fail(error.what());
  }

  if (std::any_of(given.begin(), given.end(),
                  [](const auto& each) { return each.string_key == "help"; })) {
    std::ostringstream help;
    const auto without_last_newline = [](const std::string& text) {
      return text.substr(0, text.find_last_not_of('\n') + 1);
    };
    help << without_last_newline(state_->usage) << '\n'
         << all << '\n'
         << without_last_newline(state_->examples) << '\n';
    print_result(help.str());
    return false;
  }
  std::set<std::string> seen;
  for (const po::option& each : given) {
    const std::string value = each.value.empty() ? "" : each.value.front();
    if (each.string_key.empty()) {
      if (state_->operands == nullptr) fail(fmt::format("'{}' is not expected here", value));
      state_->operands->push_back(value);
      continue;
    }
    const State::Binding& binding = state_->bindings.at(each.string_key);
    const bool is_next_option = value.starts_with("--") && each.original_tokens.size() > 1 &&
                                state_->bindings.contains(value.substr(2));
    // An empty value is most often a shell variable that was never set.
    if (is_next_option || (value.empty() && !each.value.empty() && each.string_key != "title")) {
      fail(fmt::format("--{} needs a value", each.string_key));
    }
    if (!binding.repeatable && !seen.insert(each.string_key).second) {
      fail(fmt::format("--{} can be given only once", each.string_key));
    }
    binding.take(value);
  }
  return true;
}

void Parser::fail(const std::string& cause) const {
  throw Error(ErrorKind::bad_option, "",
              fmt::format("{}; see `profconv {} --help`", cause, state_->command));
}

unsigned to_whole_number(const std::string& option, const std::string& value, unsigned least) {
  const auto number = parse_integer(value);
  if (number && *number >= least && *number <= INT32_MAX) return static_cast<unsigned>(*number);
  throw Error(ErrorKind::bad_option, "",
              fmt::format("{} needs a whole number from {} up, not '{}'", option, least, value));
}

double to_percent(const std::string& option, const std::string& value) {
  const auto number =
      parse_number(value.ends_with('%') ? value.substr(0, value.size() - 1) : value);
  if (number && *number >= 0 && *number <= 100) return *number;
  throw Error(ErrorKind::bad_option, "",
              fmt::format("{} needs a share from 0% to 100%, not '{}'", option, value));
}

size_t to_choice(const std::string& option, const std::string& value,
                 const std::vector<std::string>& choices) {
  const auto found = std::find(choices.begin(), choices.end(), value);
  if (found != choices.end()) return static_cast<size_t>(found - choices.begin());
  throw Error(ErrorKind::bad_option, "",
              fmt::format("{} cannot be '{}'{}; the choices are {}", option, value,
                          did_you_mean(value, choices), list_some(choices, choices.size())));
}

}  // namespace profconv::cli
