#include <memory>

#include "common/usage.hpp"
#include "options.hpp"
#include "subcommands.hpp"

namespace emmsp::app {

void add_backtest(Program& program) {
  const auto job = std::make_shared<commands::BacktestCommand>();
  CLI::App& command =
      program.add_command("backtest", "Score forecasts from past origins beside the baselines",
                          {"emmsp backtest load.csv --origins 365",
                           "emmsp backtest load.csv --predictions past.csv --report backtest.html"},
                          [job] { return exit_status(commands::run_backtest(*job)); });
  add_origin_options(command, job->backtest.origins);
  add_choice(command, "--baselines", std::map<std::string, bool>{{"all", true}, {"none", false}},
             job->backtest.baselines, "Score classic and the naive models too [all]");
  add_list(
      command, "--scores",
      [job](const std::vector<std::string>& words) { job->scores = commands::parse_scores(words); },
      "More columns: wape, bias and crps [none]")
      ->type_name("S,S");
  command
      .add_option("--predictions", job->predictions, "Also write every forecast beside its actual")
      ->type_name("FILE");
  add_file_options(program, command, *job);
  add_page_options(command, *job);
}

}  // namespace emmsp::app
