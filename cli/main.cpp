#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <new>

#include "cli/command.h"
#include "cli/console.h"
#include "libconvert/support/text.h"
#include "profconv/error.h"

namespace profconv::cli {
namespace {

// Neither of these reaches a command that `record` runs.
void prepare_for_failing_writes() {
  // Past `ulimit -f` a write then fails, and we can say so.
  if (std::signal(SIGXFSZ, [](int) {}) == SIG_IGN) std::signal(SIGXFSZ, SIG_IGN);
  // Or an output file would get the number of a closed stream, and what is meant for that.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) >= 0) continue;
    open("/dev/null", (stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
  }
}

std::vector<Command> all_commands() {
  return {
      report_command(),  convert_command(), info_command(),  top_command(),    calls_command(),
      diff_command(),    check_command(),   trend_command(), events_command(),
#ifdef PROFCONV_SAMPLER
      record_command(),  probes_command(),
#endif
      jfrconv_command(),
  };
}

std::string overview() {
  std::string text = "Usage: profconv COMMAND [ARGUMENTS]\n\nTurns any profile into an answer.\n\n";
  for (const Command& command : all_commands()) {
    text += fmt::format("  {:<9} {}\n", command.name, command.summary);
  }
  return text + R"(
Examples:
  profconv report app.jfr
  profconv info app.jfr
  profconv convert app.jfr --from 5s --to 10s --thread '^http-' -o app.html
  profconv top app.jfr --metric alloc

`profconv COMMAND --help` lists a command's options; `profconv --version` prints the version.
)";
}

int run_command(const std::string& name, const std::vector<std::string>& arguments) {
  std::vector<std::string> names;
  for (const Command& command : all_commands()) {
    if (command.name == name) return command.run(arguments);
    names.emplace_back(command.name);
  }
  if (name == "record" || name == "probes") {
    throw Error(ErrorKind::bad_option, name,
                "this build has no sampler, which needs Linux on x86-64 or arm64");
  }
  std::error_code unknown;
  const std::string hint = std::filesystem::exists(name, unknown)
                               ? fmt::format(" (did you mean 'profconv convert {}'?)", name)
                               : did_you_mean(name, names);
  throw Error(
      ErrorKind::bad_option, "",
      fmt::format("there is no command '{}'{}; the choices are {}", name, hint, list_some(names)));
}

int run(const std::string& program, const std::vector<std::string>& arguments) {
  if (std::filesystem::path(program).filename() == "jfrconv")
    return run_command("jfrconv", arguments);
  if (arguments.empty()) {
    fmt::print(stderr, "{}", overview());
    return exit_usage;
  }
  const std::string& first = arguments.front();
  if (first == "help" && arguments.size() > 1) return run_command(arguments[1], {"--help"});
  if (first == "help" || first == "--help" || first == "-h") {
    print_result(overview());
    return exit_done;
  }
  if (first == "--version") {
    print_result("profconv " PROFCONV_VERSION "\n");
    return exit_done;
  }
  return run_command(first, {arguments.begin() + 1, arguments.end()});
}

}  // namespace
}  // namespace profconv::cli

int main(int argc, char** argv) {
  using namespace profconv;
  cli::prepare_for_failing_writes();
  try {
    return cli::run(argc > 0 ? argv[0] : "", {argv + std::min(argc, 1), argv + argc});
  } catch (const Error& error) {
    cli::print_message(error.what());
    return error.kind() == ErrorKind::bad_option ? cli::exit_usage : cli::exit_failed;
  } catch (const std::bad_alloc&) {
    // `print_message` would need memory.
    cli::print_diagnostics({}, true);  // Clears the progress line.
    std::fputs("profconv: out of memory; select less, or give a lower --jobs\n", stderr);
  } catch (const std::exception& error) {
    cli::print_message(std::string("internal error, please report it: ") + error.what());
  }
  return cli::exit_failed;
}
