#include <memory>

#include "options.hpp"
#include "subcommands.hpp"

namespace emmsp::app {

void add_inspect(Program& program) {
  const auto job = std::make_shared<commands::Command>();
  CLI::App& command = program.add_command(
      "inspect", "Say how a file is read",
      {"emmsp inspect export.csv", "emmsp inspect export.csv --value 3 --date-order dmy"},
      [job] { return exit_status(commands::run_inspect(*job)); });
  add_file_options(program, command, *job);
  // Accepted but not listed, so that a forecast's command line can be inspected as it is.
  for (CLI::Option* option : command.get_options()) {
    const bool is_idle = option->get_group() == "Model" || option->get_group() == "Resources";
    if (is_idle && !option->check_lname("period") && !option->check_lname("threads"))
      option->group("");
  }
}

}  // namespace emmsp::app
