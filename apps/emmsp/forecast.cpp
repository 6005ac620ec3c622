#include <memory>

#include "options.hpp"
#include "subcommands.hpp"

namespace emmsp::app {

void add_forecast(Program& program) {
  const auto job = std::make_shared<commands::Command>();
  CLI::App& command =
      program.add_command("forecast", "Forecast every series in a file",
                          {"emmsp forecast load.csv -H 48 --report load.html",
                           "emmsp forecast sales.csv --id store --value units -o forecasts.csv",
                           "emmsp forecast prices.csv --value price --exog demand,wind"},
                          [job] { return exit_status(commands::run_forecast(*job)); });
  add_file_options(program, command, *job);
  add_page_options(command, *job);
}

}  // namespace emmsp::app
