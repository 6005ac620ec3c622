#include "batch/batch.hpp"

#include <memory>

#include "config/config.hpp"
#include "emmsp/error.hpp"
#include "options.hpp"
#include "subcommands.hpp"

namespace emmsp::app {
namespace {

constexpr const char* backtest_group = "With --backtest";

void refuse_backtest_options(const CLI::App& command) {
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group() != backtest_group || option->empty()) continue;
    throw Error(Error::Kind::usage,
                option->get_name() + " is for a backtest. Add --backtest to write scores.csv.");
  }
}

}  // namespace

void add_batch(Program& program) {
  const auto job = std::make_shared<batch::BatchCommand>();
  const auto parsed = std::make_shared<const CLI::App*>();
  CLI::App& command =
      program.add_command("batch", "Forecast many files or series, over MPI ranks or a job array",
                          {"emmsp batch meters/ --out results -H 48",
                           "mpirun -n 8 emmsp batch sales.csv --out results --resume",
                           "emmsp batch meters/ --out scores --backtest --origins 30 --overwrite",
                           "emmsp batch meters/ --out results --shard 0/4 --config batch.toml"},
                          [job, parsed, &program] {
                            if (!job->settings.is_backtest) refuse_backtest_options(**parsed);
                            return exit_status(batch::run(*job, program.resources()));
                          });
  *parsed = &command;
  add_config_option(command);
  command.add_option("INPUT", job->inputs, "Files, or folders of them")->required()->type_name("");
  command
      .add_option("--out", job->folder, "Folder for forecasts.csv, failures.csv and the journal")
      ->required()
      ->type_name("DIR");
  command
      .add_option_function<std::string>(
          "--shard", [job](const std::string& text) { job->shard = batch::parse_shard(text); },
          "Do part I of N, counting from 0 [the job array's task]")
      ->type_name("I/N");
  command.add_flag("--resume", job->resume,
                   "Continue a stopped batch, and keep its finished series");
  command.add_flag("--overwrite", job->overwrite,
                   "Replace the folder's results, once the new ones are complete");
  for (const auto group : {commands::OptionGroup::batch, commands::OptionGroup::forecast})
    add_options(command, group, "Options", job->settings);
  for (const auto group : {commands::OptionGroup::origins, commands::OptionGroup::backtest})
    add_options(command, group, backtest_group, job->settings);
  add_series_options(command, job->settings);
  program.add_resource_options(command);
}

}  // namespace emmsp::app
