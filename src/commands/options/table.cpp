#include "commands/options/table.hpp"

#include <algorithm>
#include <cmath>

#include "commands/dataset.hpp"
#include "commands/options/plan_values.hpp"
#include "commands/side_files.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands {
namespace {

using Group = OptionGroup;
using io::ReadOptions;

/// The reader checks its own options, so they reach it as text.
OptionSpec for_reader(std::string ReadOptions::*member, OptionSpec option) {
  option.group = Group::input;
  option.set = [member](const GivenOption& given, Settings& to) { to.read.*member = given.word(); };
  return option;
}

OptionSpec for_reader(OptionWords ReadOptions::*member, OptionSpec option) {
  option.group = Group::input;
  option.arity = Arity::repeated;
  option.set = [member](const GivenOption& given, Settings& to) { to.read.*member = given.words; };
  return option;
}

/// A whole number from 1 up, for the member of Settings that `field` picks.
template <class Field>
OptionSpec count_for(Field field, OptionSpec option) {
  option.placeholder = "N";
  option.set = [field](const GivenOption& given, Settings& to) { field(to) = given.count(); };
  option.record = [field](const Settings& from) { return field(from); };
  return option;
}

/// One of the choices, the first of which is the default. `store` gets its place among them.
OptionSpec choice_for(void (*store)(Settings&, int), OptionSpec option) {
  option.set = [store, choices = option.choices](const GivenOption& given, Settings& to) {
    store(to, given.among(choices));
  };
  option.record = [name = option.name, usual = option.choices[0]](const Settings& from) {
    const std::string& word = from.given.at(name).front();
    return word == usual ? "" : word;
  };
  return option;
}

// The formatter would give each member a line, and the table is easier to scan without that.
// clang-format off
std::vector<OptionSpec> make_table() {
  return {
      {.name = "horizon", .placeholder = "N",
       .help = "Steps to forecast, or a time such as 30d [one period, else 12]",
       .keyword = "h", .letter = 'H', .set = set_horizon, .record = [](const Settings& from) {
         if (!from.horizon_length) return RecordedValue(from.options.horizon);
         // Only with a zone do 48 hours differ from two days.
         const bool is_elapsed = from.horizon_is_elapsed && !from.read.tz.empty();
         return RecordedValue(abbreviate(*from.horizon_length) + (is_elapsed ? " elapsed" : ""));
       }},
      choice_for([](Settings& to, int n) { to.options.model = static_cast<Model>(n); },
          {.name = "model",
           .choices = {"auto", "classic", "seasonal-naive", "naive", "analog", "structural"},
           .help = "How to forecast [auto]"}),
      count_for([](auto& all) -> auto& { return all.options.window; },
          {.name = "window", .help = "Length of the past windows that are compared [chosen by the model]"}),
      count_for([](auto& all) -> auto& { return all.options.step; },
          {.name = "step", .help = "Distance between the compared windows [the period]"}),
      count_for([](auto& all) -> auto& { return all.options.neighbors; },
          {.name = "neighbors", .help = "How many similar windows to use [400; 1 for classic]"}),
      {.name = "period", .arity = Arity::list, .placeholder = "P,P",
       .help = "Seasonal periods in points, or none [detected]", .set = set_periods,
       .record = [](auto& from) { return from.periods ? periods_text(*from.periods) : ""; }},
      {.name = "level", .arity = Arity::list, .placeholder = "L,L",
       .help = "Interval levels in percent, or none [80,95]", .set = set_levels},
      {.name = "quantiles", .arity = Arity::list, .placeholder = "Q,Q",
       .help = "Quantiles to add, in percent [none]", .set = set_quantiles,
       .record = [](const Settings& from) { return from.options.quantiles; }},
      choice_for([](Settings& to, int n) { to.options.point = static_cast<Point>(n); },
          {.name = "point", .choices = {"auto", "median", "mean"},
           .help = "The point forecast [auto: median; mean for low counts and totals]"}),
      {.name = "floor", .placeholder = "auto|none|X",
       .help = "Never forecast below this [auto: 0 unless the series goes negative]", .set = set_floor,
       .record = [](const Settings& from) -> RecordedValue {
         if (!from.options.floor) return {};
         return std::isinf(*from.options.floor) ? RecordedValue("none") : *from.options.floor;
       }},
      {.name = "ceiling", .placeholder = "X", .help = "Never forecast above this [none]", .set = set_ceiling,
       .record = [](const Settings& from) {
         return from.options.ceiling ? *from.options.ceiling : RecordedValue();
       }},
      {.name = "summarize", .placeholder = "sum|mean|max|min[:STEP]",
       .help = "One row for the whole horizon, or for each STEP, such as 7d or month", .set = set_summary, .record = summary_text},
      choice_for([](Settings& to, int n) { to.options.learn_dates = n == 0; },
          {.name = "calendar", .choices = {"auto", "none"},
           .help = "Find recurring dates, such as month ends, in the history [auto]"}),
      choice_for([](Settings& to, int n) { to.options.repair_outliers = n == 0; },
          {.name = "outliers", .choices = {"repair", "keep"},
           .help = "Replace isolated outliers in the history, or keep them [repair]"}),
      {.name = "holidays", .arity = Arity::repeated, .placeholder = "CODE|FILE",
       .help = "A code such as US or DE-BY, or a file of date,name. Repeatable",
       .set = [](const GivenOption& given, Settings& to) { parse_holidays(given.words, to); },
       .record = holidays_digest},
      {.name = "future", .placeholder = "FILE",
       .help = "A file of the factors' coming values, by time and id", .keyword = "X_df",
       .set = [](const GivenOption& given, Settings& to) { to.future_file = given.word(); },
       .record = future_digest},
      choice_for([](Settings& to, int n) { to.pools = n == 0; },
          {.name = "pool", .choices = {"auto", "none"},
           .help = "Let a file's series learn effects and seasons from each other [auto]"}),

      {.name = "scenario", .group = Group::plan, .arity = Arity::repeated, .placeholder = "NAME:CHANGES",
       .help = "A what-if, such as cut:price*0.8 or plan:prices.csv. Repeatable",
       .keyword = "scenarios", .set = set_scenarios, .record = scenarios_digest},
      {.name = "parts", .group = Group::plan, .arity = Arity::none,
       .help = "Add columns for what the calendar, holidays and factors contribute",
       .set = [](const GivenOption&, Settings& to) { to.options.parts = true; }},
      {.name = "totals", .group = Group::plan, .arity = Arity::none,
       .help = "Add rows for every subtotal of the --id columns, and the grand total",
       .set = [](const GivenOption&, Settings& to) { to.plan.totals = true; }},
      {.name = "multiply", .group = Group::plan, .placeholder = "COL",
       .help = "Multiply by this factor, as units by price give revenue",
       .set = [](const GivenOption& given, Settings& to) { to.plan.multiply = given.word(); }},
      {.name = "split-id", .group = Group::plan, .arity = Arity::none,
       .help = "Write the --id columns separately, in place of unique_id",
       .set = [](const GivenOption&, Settings& to) { to.plan.splits_ids = true; }},
      {.name = "until", .group = Group::plan, .placeholder = "TIME",
       .help = "Forecast up to this time, such as 2025-06, in place of -H",
       .set = [](const GivenOption& given, Settings& to) { to.plan.until = given.word(); }},
      {.name = "since", .group = Group::plan, .placeholder = "TIME",
       .help = "Add rows of actual values from this time on",
       .set = [](const GivenOption& given, Settings& to) { to.plan.since = given.word(); }},
      {.name = "year-start", .group = Group::plan, .placeholder = "MONTH",
       .help = "The first month of the fiscal year [January]", .set = set_year_start,
       .record = [](const Settings& from) { return from.plan.year_start; }},
      {.name = "above", .group = Group::plan, .placeholder = "X|FILE",
       .help = "Add the chance of being above a number, or a budget in a file",
       .set = [](const GivenOption& given, Settings& to) { to.plan.above = threshold_from(given); },
       .record = [](const Settings& from) { return threshold_digest(from.plan.above); }},
      {.name = "below", .group = Group::plan, .placeholder = "X|FILE",
       .help = "Add the chance of being below a number, or a budget in a file",
       .set = [](const GivenOption& given, Settings& to) { to.plan.below = threshold_from(given); },
       .record = [](const Settings& from) { return threshold_digest(from.plan.below); }},

      for_reader(&ReadOptions::values, {.name = "value", .placeholder = "COL",
          .help = "Column to forecast, or all. Repeatable", .keyword = "target_col"}),
      for_reader(&ReadOptions::time, {.name = "time", .placeholder = "COL",
          .help = "Column of the timestamps, or none", .keyword = "time_col"}),
      for_reader(&ReadOptions::id, {.name = "id", .placeholder = "COL",
          .help = "Column that names each row's series, or several, as in shop,item", .keyword = "id_col"}),
      // The reader splits these at commas itself, since a column's name may hold one.
      for_reader(&ReadOptions::exog, {.name = "exog", .placeholder = "COL,COL",
          .help = "Factors: columns such as price or weather, with coming values"}),
      for_reader(&ReadOptions::past_exog, {.name = "past-exog", .placeholder = "COL,COL",
          .help = "Factors that are known only for the past"}),
      for_reader(&ReadOptions::categorical, {.name = "categorical", .placeholder = "COL,COL",
          .help = "Factors whose numbers are codes, not quantities"}),
      for_reader(&ReadOptions::exog_fill, {.name = "exog-fill", .placeholder = "COL:HOW",
          .help = "How to fill a factor's missing values: zero, last or linear"}),
      for_reader(&ReadOptions::cutoff, {.name = "cutoff", .placeholder = "TIME",
          .help = "Forecast as if the values ended here"}),
      for_reader(&ReadOptions::layout, {.name = "layout", .choices = {"columns", "rows", "months", "days"},
          .help = "Series in columns, or a row for each series, year or day [columns]"}),
      for_reader(&ReadOptions::sheet, {.name = "sheet", .placeholder = "NAME",
          .help = "A workbook's sheet [the only one with data]"}),
      for_reader(&ReadOptions::na, {.name = "na", .placeholder = "TOKEN",
          .help = "Also read this as missing. With none, -999 and the like are values"}),
      for_reader(&ReadOptions::date_order, {.name = "date-order", .choices = {"dmy", "mdy", "ymd"},
          .help = "How to read 01/02/03"}),
      for_reader(&ReadOptions::sep, {.name = "sep", .placeholder = "CHAR",
          .help = "Separator: a character, tab, space or none"}),
      for_reader(&ReadOptions::decimal, {.name = "decimal", .placeholder = "CHAR",
          .help = "Decimal mark: a point or a comma"}),
      for_reader(&ReadOptions::encoding, {.name = "encoding", .placeholder = "NAME",
          .help = "The text's encoding, such as utf-8 or windows-1251"}),
      for_reader(&ReadOptions::freq, {.name = "freq", .placeholder = "FREQ",
          .help = "The step between points: 15min, h, D, B, W, SM, 445, M, Q, Y or none"}),
      for_reader(&ReadOptions::tz, {.name = "tz", .placeholder = "ZONE",
          .help = "The time zone, such as Europe/Berlin [none]"}),
      for_reader(&ReadOptions::agg, {.name = "agg",
          .choices = {"mean", "sum", "count", "min", "max", "last"},
          .help = "How to combine several rows in one step, such as the sales of a day"}),
      for_reader(&ReadOptions::fill, {.name = "fill", .choices = {"past", "zero"},
          .help = "Whether a step with no row is a gap, filled from the past, or 0"}),
      for_reader(&ReadOptions::closed, {.name = "closed", .choices = {"auto", "none"},
          .help = "Skip times of the week that never have a row, such as Sundays [auto]"}),

      {.name = "pivot", .group = Group::forecast, .arity = Arity::none,
       .help = "Write the times as columns",
       .set = [](const GivenOption&, Settings& to) { to.pivots = true; }},
      {.name = "windows", .group = Group::tune, .arity = Arity::list, .placeholder = "FIRST:LAST:STEP",
       .help = "Window lengths to try: a range or a list [1 to 30 periods]", .set = set_windows},
      {.name = "origins", .group = Group::origins, .placeholder = "N|all",
       .help = "How many past times to forecast from [up to 100, in the later half]", .keyword = "n_windows",
       .set = set_origins, .record = [](const Settings& from) {
         return from.backtest.origins.all ? RecordedValue("all") : from.backtest.origins.count;
       }},
      count_for([](auto& all) -> auto& { return all.backtest.origins.stride; },
          {.name = "stride", .group = Group::origins, .help = "Steps between origins [the horizon]",
           .keyword = "step_size"}),
      choice_for([](Settings& to, int n) { to.backtest.baselines = n == 0; },
          {.name = "baselines", .group = Group::backtest, .choices = {"all", "none"},
           .help = "Score classic and the naive models too [all]"}),
      {.name = "gap", .group = Group::backtest, .placeholder = "N",
       .help = "Leave the first N steps, or a time such as 14h, out of the scores [0]", .set = set_gap},
      {.name = "scores", .group = Group::backtest, .arity = Arity::list, .placeholder = "S,S",
       .help = "More columns: wape, bias and crps [none]", .set = set_scores,
       .record = [](const Settings& from) {
         OptionWords names;
         for (const ExtraScore& score : from.scores) names.emplace_back(score.name);
         return names;
       }},
      count_for([](auto& all) -> auto& { return all.top; },
          {.name = "top", .group = Group::matches, .help = "Windows to list for each window length [10]"}),
      {.name = "title", .group = Group::page, .placeholder = "TEXT", .help = "The report's title",
       .set = [](const GivenOption& given, Settings& to) { to.caption.title = given.word(); }},
      {.name = "unit", .group = Group::page, .placeholder = "TEXT",
       .help = "The values' unit in the report, such as MW",
       .set = [](const GivenOption& given, Settings& to) { to.caption.unit = given.word(); }},
      {.name = "prefix-ids", .group = Group::batch, .arity = Arity::none,
       .help = "Start every id with the name of its file",
       .set = [](const GivenOption&, Settings& to) { to.prefixes_all_ids = true; }},
      {.name = "backtest", .group = Group::batch, .arity = Arity::none,
       .help = "Backtest each series, and write scores.csv in place of forecasts.csv",
       .set = [](const GivenOption&, Settings& to) { to.is_backtest = true; }}};
}
// clang-format on

RecordedValue as_typed(const OptionSpec& option, const OptionWords& words) {
  if (option.arity == Arity::none) return true;
  return option.arity == Arity::one ? RecordedValue(words.front()) : words;
}

}  // namespace

const std::vector<OptionSpec>& option_table() {
  static const std::vector<OptionSpec> table = make_table();
  return table;
}

const OptionSpec* find_option(std::string_view name) {
  const auto found = std::ranges::find(option_table(), name, &OptionSpec::name);
  return found == option_table().end() ? nullptr : &*found;
}

void set_option(const OptionSpec& option, const OptionWords& words, Settings& settings) {
  option.set({settings.options.name_option(option.name, ""), words}, settings);
  settings.given[option.name] = words;
}

void validate(const Settings& settings) {
  emmsp::validate(settings.options);
  validate_plan(settings);
  if (settings.periods) validate_periods(*settings.periods);
}

std::vector<std::pair<std::string_view, RecordedValue>> recorded_options(const Settings& settings) {
  // These two are recorded even if they were not given. A batch has no page.
  std::vector<std::pair<std::string_view, RecordedValue>> values{
      {"model", std::string(model_name(settings.options.model))},
      {"level", settings.options.levels}};
  const std::vector<RecordedValue> unset{{}, std::string(), std::vector<double>(), OptionWords()};
  for (const auto& [name, words] : settings.given) {
    const OptionSpec& option = *find_option(name);
    if (name == "model" || name == "level" || option.group == Group::page) continue;
    RecordedValue value = option.record ? option.record(settings) : as_typed(option, words);
    if (std::ranges::count(unset, value) == 0) values.emplace_back(name, std::move(value));
  }
  return values;
}

}  // namespace emmsp::commands
