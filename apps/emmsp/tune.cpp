#include <memory>

#include "common/usage.hpp"
#include "options.hpp"
#include "subcommands.hpp"

namespace emmsp::app {

void add_tune(Program& program) {
  const auto job = std::make_shared<commands::TuneCommand>();
  CLI::App& command =
      program.add_command("tune", "Choose the classic model's window length by backtest",
                          {"emmsp tune load.csv --windows 24:720:24"},
                          [job] { return exit_status(commands::run_tune(*job)); });
  add_list(
      command, "--windows",
      [job](const std::vector<std::string>& words) {
        job->tune.windows = commands::parse_windows(words);
      },
      "Lengths: a range or a list [1 to 30 periods]")
      ->type_name("FIRST:LAST:STEP");
  add_origin_options(command, job->tune.origins);
  add_file_options(program, command, *job);
  add_page_options(command, *job);
  for (const char* idle : {"--window", "--summarize"})
    command.remove_option(command.get_option(idle));
  restrict_to(command.get_option("--model"), {"classic"})
      ->description("The one model that is tuned");
}

}  // namespace emmsp::app
