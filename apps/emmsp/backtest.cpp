#include <filesystem>
#include <memory>

#include "common/usage.hpp"
#include "emmsp/error.hpp"
#include "options.hpp"
#include "subcommands.hpp"

namespace emmsp::app {
namespace {

void refuse_folder(const std::string& path) {
  std::error_code ignored;
  if (path == "-" || !std::filesystem::is_directory(path, ignored)) return;
  throw Error(Error::Kind::data,
              path + ": this is a folder; name a file, or use emmsp batch --backtest with --out");
}

}  // namespace

void add_backtest_options(CLI::App& command, BacktestOptions& backtest,
                          commands::ExtraScores& scores) {
  add_origin_options(command, backtest.origins);
  add_choice(command, "--baselines", std::map<std::string, bool>{{"all", true}, {"none", false}},
             backtest.baselines, "Score classic and the naive models too [all]");
  add_list(
      command, "--scores",
      [&scores](const std::vector<std::string>& words) { scores = commands::parse_scores(words); },
      "More columns: wape, bias and crps [none]")
      ->type_name("S,S");
}

void add_backtest(Program& program) {
  const auto job = std::make_shared<commands::BacktestCommand>();
  CLI::App& command =
      program.add_command("backtest", "Score forecasts from past origins beside the baselines",
                          {"emmsp backtest load.csv --origins 365",
                           "emmsp backtest load.csv --predictions past.csv --report backtest.html"},
                          [job] {
                            refuse_folder(job->input);
                            return exit_status(commands::run_backtest(*job));
                          });
  add_backtest_options(command, job->backtest, job->scores);
  command
      .add_option("--predictions", job->predictions, "Also write every forecast beside its actual")
      ->type_name("FILE");
  add_file_options(program, command, *job);
  add_page_options(command, *job);
}

}  // namespace emmsp::app
