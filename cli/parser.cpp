#include "cli/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <cstring>
#include <map>
#include <set>

#include "cli/console.h"
#include "cli/help.h"
#include "libconvert/support/text.h"
#include "libconvert/support/units.h"
#include "profconv/error.h"

namespace profconv::cli {

namespace po = boost::program_options;

struct Parser::State {
  struct Binding {
    std::function<void(const std::string&)> take;
    bool is_repeatable = false;
  };

  void add(const char* names, const char* value_name, const char* text, Binding binding) {
    const bool is_flag = *value_name == '\0';
    if (is_flag) {
      syntax.add_options()(names, "");
    } else {
      syntax.add_options()(names, po::value<std::string>());
    }
    const std::string name = syntax.options().back()->long_name();
    const std::string_view rest = std::string_view(names).substr(name.size());
    help.push_back({.section = section,
                    .name = name,
                    .short_name = std::string(rest.empty() ? rest : rest.substr(1)),
                    .value_name = value_name,
                    .text = text,
                    .is_repeatable = binding.is_repeatable && !is_flag});
    bindings[name] = std::move(binding);
  }

  [[nodiscard]] std::string explain_unknown(const std::string& given) const {
    std::vector<std::string> names;
    names.reserve(bindings.size());
    for (const auto& binding : bindings) names.push_back("--" + binding.first);
    const std::string name = given.substr(0, given.find('='));
    return fmt::format("there is no option '{}'{}", name, did_you_mean(name, names));
  }

  std::string command;
  std::string usage;
  std::string examples;
  std::string section = "Options";
  po::options_description syntax;
  std::vector<OptionHelp> help;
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

void Parser::section(const std::string& title) { state_->section = title; }

void Parser::flag(const char* names, bool& target, const char* help) {
  state_->add(names, "", help, {[&target](const std::string&) { target = true; }, true});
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

void Parser::choice(const char* names, const char* value_name,
                    const std::vector<std::string>& choices, std::function<void(size_t)> take,
                    const char* help) {
  const std::string name = "--" + std::string(names, std::strcspn(names, ","));
  option(
      names, value_name,
      [name, choices, take = std::move(take)](const std::string& value) {
        take(to_choice(name, value, choices));
      },
      help);
  list_values(choices);
}

void Parser::list_values(std::vector<std::string> values) {
  state_->help.back().values = std::move(values);
}

void Parser::operands(std::vector<std::string>& target) { state_->operands = &target; }

bool Parser::parse(const std::vector<std::string>& arguments) {
  bool wants_help = false;
  section("General");
  flag("help,h", wants_help, "print this help");

  std::vector<po::option> given;
  try {
    const int style =
        po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    given = po::command_line_parser(arguments).options(state_->syntax).style(style).run().options;
  } catch (const po::unknown_option& error) {
    fail(state_->explain_unknown(error.get_option_name()));
  } catch (const po::error& error) {
    fail(error.what());
  }

  if (std::any_of(given.begin(), given.end(),
                  [](const auto& each) { return each.string_key == "help"; })) {
    print_result(render_help(state_->usage, state_->help, state_->examples));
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
    if (!binding.is_repeatable && !seen.insert(each.string_key).second) {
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

unsigned to_whole_number(const std::string& option, const std::string& value, unsigned least,
                         unsigned most) {
  const auto number = parse_integer(value);
  if (number && *number >= least && *number <= most) return static_cast<unsigned>(*number);
  throw Error(ErrorKind::bad_option, "",
              fmt::format("{} needs a whole number from {} {}, not '{}'", option, least,
                          number && *number > most ? fmt::format("to {}", most) : "up", value));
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
