#include "options.hpp"

#include <map>

#include "commands/side_files.hpp"
#include "common/usage.hpp"
#include "config/config.hpp"
#include "emmsp/emmsp.hpp"
#include "report/console.hpp"

namespace emmsp::app {
namespace {

using Words = std::vector<std::string>;

// Lists the options that `add` defines under one heading of the help.
void under_heading(CLI::App& command, const std::string& heading,
                   const std::function<void()>& add) {
  const std::string previous = command.option_defaults()->get_group();
  command.option_defaults()->group(heading);
  add();
  command.option_defaults()->group(previous);
}

std::map<std::string, Model> models_by_name() {
  std::map<std::string, Model> models;
  for (const Model model : {Model::automatic, Model::analog, Model::structural, Model::classic,
                            Model::seasonal_naive, Model::naive}) {
    models.emplace(model_name(model), model);
  }
  return models;
}

}  // namespace

CLI::Option* add_count(CLI::App& command, const std::string& flags, int& target,
                       const std::string& description) {
  const std::string flag = flags.substr(flags.find("--"));
  const auto store = [flag, &target](const std::string& text) {
    target = commands::parse_count(flag, text);
  };
  return command.add_option_function<std::string>(flags, store, description)->type_name("N");
}

CLI::Option* add_list(CLI::App& command, const std::string& flag,
                      const std::function<void(const Words&)>& store,
                      const std::string& description) {
  return command.add_option_function<Words>(flag, store, description)
      ->delimiter(',')
      ->allow_extra_args(false);
}

void add_input_options(CLI::App& command, io::ReadOptions& read) {
  under_heading(
      command, "Input (detected unless given; a column is a name or a number from 1)", [&] {
        command.add_option("--value", read.values, "Column to forecast. Repeat it, or say all")
            ->type_name("COL")
            ->allow_extra_args(false);
        command.add_option("--time", read.time, "Column of the timestamps, or none")
            ->type_name("COL");
        command.add_option("--id", read.id, "Column that names each row's series")
            ->type_name("COL");
        // The reader splits these at commas, since a column's name may hold one.
        command.add_option("--exog", read.exog, "External factors, known through the horizon")
            ->type_name("COL,COL")
            ->allow_extra_args(false);
        command.add_option("--cutoff", read.cutoff, "Forecast as if the values ended here")
            ->type_name("TIME");
        restrict_to(command.add_option("--layout", read.layout,
                                       "Each row is a series, or a year of months"),
                    {"columns", "rows", "months"});
        command.add_option("--na", read.na, "Also read this as missing; none keeps -999")
            ->type_name("TOKEN")
            ->allow_extra_args(false);
        restrict_to(command.add_option("--date-order", read.date_order, "How to read 01/02/03"),
                    {"dmy", "mdy", "ymd"});
        command.add_option("--sep", read.sep, "Separator: a character, tab, space or none")
            ->type_name("CHAR");
        command.add_option("--decimal", read.decimal, "Decimal mark: a point or a comma")
            ->type_name("CHAR");
        command.add_option("--encoding", read.encoding, "Such as utf-8 or windows-1251")
            ->type_name("NAME");
        command.add_option("--freq", read.freq, "Such as 15min, h, D, B, W, SM, 445, M or none")
            ->type_name("FREQ");
        command.add_option("--tz", read.tz, "The times' zone, such as Europe/Berlin [none]")
            ->type_name("ZONE");
        restrict_to(command.add_option("--agg", read.agg, "How rows in one step combine"),
                    {"mean", "sum", "count", "min", "max", "last"});
        restrict_to(command.add_option("--fill", read.fill, "What a step with no row means"),
                    {"past", "zero"});
        restrict_to(
            command.add_option("--closed", read.closed, "Skip times of the week with no rows"),
            {"auto", "none"});
      });
}

void add_model_options(CLI::App& command, commands::Settings& settings) {
  Options& options = settings.options;
  under_heading(command, "Model", [&] {
    command
        .add_option_function<std::string>(
            "-H,--horizon",
            [&settings](const std::string& text) { commands::parse_horizon(text, settings); },
            "Points, or a time such as 36h or 30d [one period, else 12]")
        ->type_name("N");
    add_choice(command, "--model", models_by_name(), options.model, "How to forecast [auto]");
    add_count(command, "--window", options.window, "Length of the compared windows [by model]");
    add_count(command, "--step", options.step, "Distance between candidates [the period]");
    add_count(command, "--neighbors", options.neighbors, "Windows in a fit [400; classic 1]");
    add_list(
        command, "--period",
        [&settings](const Words& words) { settings.periods = commands::parse_periods(words); },
        "Seasonal periods in points, or none [detected]")
        ->type_name("P,P");
    add_list(
        command, "--level",
        [&options](const Words& words) { options.levels = commands::parse_levels(words); },
        "Interval levels in percent, or none [80,95]")
        ->type_name("L,L");
    add_list(
        command, "--quantiles",
        [&options](const Words& words) { options.quantiles = commands::parse_quantiles(words); },
        "Quantiles to add, in percent [none]")
        ->type_name("Q,Q");
    add_choice(command, "--point",
               std::map<std::string, Point>{
                   {"auto", Point::automatic}, {"median", Point::median}, {"mean", Point::mean}},
               options.point, "The emmsp column [auto: mean if sparse]");
    command
        .add_option_function<std::string>(
            "--floor",
            [&options](const std::string& text) { options.floor = commands::parse_floor(text); },
            "Lowest value [auto: 0 if none is negative]")
        ->type_name("auto|none|X");
    command
        .add_option_function<std::string>(
            "--ceiling",
            [&options](const std::string& text) {
              options.ceiling = commands::parse_ceiling(text);
            },
            "Highest value [none]")
        ->type_name("X");
    command
        .add_option_function<std::string>(
            "--summarize",
            [&settings](const std::string& text) { commands::parse_summary(text, settings); },
            "One row for the horizon, or each STEP")
        ->type_name("sum|mean|max[:STEP]");
    add_choice(command, "--calendar", std::map<std::string, bool>{{"auto", true}, {"none", false}},
               options.learn_dates, "Learn recurring dates from the series [auto]");
    add_choice(command, "--outliers",
               std::map<std::string, bool>{{"repair", true}, {"keep", false}},
               options.repair_outliers, "Lone wild readings, for auto [repair]");
    command
        .add_option_function<Words>(
            "--holidays",
            [&settings](const Words& words) { commands::parse_holidays(words, settings); },
            "Such as US or DE-BY, or a table of date,name. It repeats")
        ->type_name("CODE|FILE")
        ->allow_extra_args(false);
    command
        .add_option("--future", settings.future_file, "The factors' coming values, by time and id")
        ->type_name("FILE");
  });
}

void add_origin_options(CLI::App& command, Origins& origins) {
  command
      .add_option_function<std::string>(
          "--origins",
          [&origins](const std::string& text) { commands::parse_origins(text, origins); },
          "Origins [100, or what the later half holds]")
      ->type_name("N|all");
  add_count(command, "--stride", origins.stride, "Points between origins [the horizon]");
}

void add_verbosity_options(CLI::App& command) {
  using report::Verbosity;
  under_heading(command, "Output", [&] {
    command.add_flag_callback(
        "-q,--quiet", [] { report::set_verbosity(Verbosity::quiet); },
        "No notes or progress; errors stay");
    command.add_flag_callback(
        "--verbose", [] { report::set_verbosity(Verbosity::verbose); },
        "Every note [a line a kind, past ten series]");
  });
}

void add_caption_options(CLI::App& command, commands::Caption& caption) {
  command.add_option("--title", caption.title, "The report's title")->type_name("TEXT")->group("");
  command.add_option("--unit", caption.unit, "What the values count, for the report, such as MW")
      ->type_name("TEXT")
      ->group("");
}

void add_page_options(CLI::App& command, commands::Command& job) {
  add_report_option(command, job.destination);
  for (const char* flag : {"--title", "--unit"}) command.get_option(flag)->group("Output");
}

void add_file_options(Program& program, CLI::App& command, commands::Command& job) {
  add_config_option(command);
  command.get_option("--config")->each([&job](const std::string& path) { job.config = path; });
  command.add_option("FILE", job.input, "A CSV or similar file; - is standard input")
      ->required()
      ->type_name("");
  add_model_options(command, job.settings);
  add_input_options(command, job.settings.read);
  add_output_options(command, job.destination);
  add_verbosity_options(command);
  add_caption_options(command, job.caption);
  program.add_resource_options(command);
}

}  // namespace emmsp::app
