#include <filesystem>
#include <memory>

#include "commands/files/file_command.hpp"
#include "commands/verbs/verbs.hpp"
#include "common/usage.hpp"
#include "config/config.hpp"
#include "emmsp/error.hpp"
#include "io/formats/parquet_parts.hpp"
#include "options.hpp"
#include "subcommands.hpp"

namespace emmsp::app {
namespace {

using commands::OptionGroup;

struct FileSubcommand {
  const commands::Verb& verb;
  std::string description;
  std::vector<std::string> examples;
  std::vector<OptionGroup> own_options{};
  bool has_page = true;
};

void refuse_folder(const std::string& path) {
  std::error_code ignored;
  if (path == "-" || !std::filesystem::is_directory(path, ignored) ||
      !io::parquet_parts(path).empty())
    return;
  throw Error(Error::Kind::data,
              path + ": this is a folder; name a file, or use emmsp batch --backtest with --out");
}

CLI::App& add_file_command(Program& program, const FileSubcommand& about) {
  const auto job = std::make_shared<commands::FileCommand>();
  const bool is_backtest = &about.verb == &commands::backtest_verb;
  const auto run = [job, is_backtest, verb = &about.verb] {
    if (is_backtest) refuse_folder(job->input);
    return exit_status(run_on_file(*verb, *job));
  };
  CLI::App& command =
      program.add_command(std::string(about.verb.name), about.description, about.examples, run);
  add_config_option(command);
  command.get_option("--config")->each([job](const std::string& path) { job->config = path; });
  command.add_option("FILE", job->input, "A CSV, .xlsx or Parquet file; - is standard input")
      ->required()
      ->type_name("");
  for (const OptionGroup group : about.own_options)
    add_options(command, group, "Options", job->settings);
  if (is_backtest) {
    command
        .add_option("--predictions", job->predictions,
                    "Also write every forecast beside its actual value")
        ->type_name("FILE");
  }
  add_series_options(command, job->settings);
  for (const std::string& idle : CLI::detail::split_up(std::string(about.verb.idle_options)))
    command.remove_option(command.get_option("--" + idle));
  add_output_options(command, job->destination, true);
  if (about.has_page) {
    add_report_option(command, job->destination);
    for (const char* flag : {"--title", "--unit"}) command.get_option(flag)->group("Output");
  }
  program.add_resource_options(command);
  return command;
}

}  // namespace

void add_file_commands(Program& program) {
  const auto add = [&](const FileSubcommand& about) -> CLI::App& {
    return add_file_command(program, about);
  };
  add({commands::forecast_verb,
       "Forecast every series in a file",
       {"emmsp forecast load.csv -H 48 --report load.html",
        "emmsp forecast sales.csv --id store --value units -o forecasts.csv",
        "emmsp forecast sales.csv --id store,item --value units --exog price --totals -H 8w"},
       {OptionGroup::forecast}});
  add({.verb = commands::explain_verb,
       .description = "Show what each forecast is made of",
       .examples = {"emmsp explain sales.csv -H 28", "emmsp explain load.csv --holidays US"},
       .has_page = false});
  add({commands::matches_verb,
       "List the past windows that most resemble the latest one",
       {"emmsp matches load.csv --top 5", "emmsp matches load.csv --model classic --window 144"},
       {OptionGroup::matches}});
  add({commands::backtest_verb,
       "Measure the error of forecasts made from past times",
       {"emmsp backtest load.csv --origins 365",
        "emmsp backtest load.csv --predictions past.csv --report backtest.html"},
       {OptionGroup::origins, OptionGroup::backtest}});

  CLI::App& tune = add({commands::tune_verb,
                        "Choose the classic model's window length by backtest",
                        {"emmsp tune load.csv --windows 24:720:24"},
                        {OptionGroup::tune, OptionGroup::origins}});
  for (const char* idle : {"--window", "--summarize"}) tune.remove_option(tune.get_option(idle));
  restrict_to(tune.get_option("--model"), {"classic"})->description("The one model that is tuned");

  CLI::App& inspect = add({.verb = commands::inspect_verb,
                           .description = "Show how a file is read",
                           .examples = {"emmsp inspect export.csv",
                                        "emmsp inspect export.csv --value 3 --date-order dmy"},
                           .has_page = false});
  // Accepted but not listed, so that a forecast's command line can be inspected as it is.
  for (CLI::Option* option : inspect.get_options()) {
    const bool is_idle = option->get_group() == "Model" || option->get_group() == "Plans" ||
                         option->get_group() == "Resources";
    if (is_idle && !option->check_lname("period") && !option->check_lname("threads"))
      option->group("");
  }
}

}  // namespace emmsp::app
