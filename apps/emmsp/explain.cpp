#include <memory>

#include "options.hpp"
#include "subcommands.hpp"

namespace emmsp::app {

void add_explain(Program& program) {
  const auto job = std::make_shared<commands::Command>();
  CLI::App& command =
      program.add_command("explain", "Say what each forecast is made of",
                          {"emmsp explain sales.csv -H 28", "emmsp explain load.csv --holidays US"},
                          [job] { return exit_status(commands::run_explain(*job)); });
  add_file_options(program, command, *job);
}

}  // namespace emmsp::app
