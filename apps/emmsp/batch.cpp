#include "batch/batch.hpp"

#include <memory>

#include "config/config.hpp"
#include "options.hpp"
#include "subcommands.hpp"

namespace emmsp::app {

void add_batch(Program& program) {
  const auto job = std::make_shared<batch::Command>();
  CLI::App& command = program.add_command(
      "batch", "Forecast many files or series, over MPI ranks or a job array",
      {"emmsp batch meters/ --out results -H 48",
       "mpirun -n 8 emmsp batch sales.csv --out results --resume",
       "emmsp batch meters/ --out results --shard 0/4 --config batch.toml"},
      [job, &program] { return exit_status(batch::run(*job, program.resources())); });
  add_config_option(command);
  command.add_option("INPUT", job->inputs, "Files, or folders of them")->required()->type_name("");
  command
      .add_option("--out", job->folder, "Folder for forecasts.csv, failures.csv and the journal")
      ->required()
      ->type_name("DIR");
  command
      .add_option_function<std::string>(
          "--shard", [job](const std::string& text) { job->shard = batch::parse_shard(text); },
          "Do part I of N, from 0 [the job array's task]")
      ->type_name("I/N");
  command.add_flag("--resume", job->resume, "Go on in a used folder, repeating no finished series");
  add_model_options(command, job->settings);
  add_input_options(command, job->settings.read);
  add_verbosity_options(command);
  static commands::Caption unused;
  add_caption_options(command, unused);
  program.add_resource_options(command);
}

}  // namespace emmsp::app
