#include "python/request.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <initializer_list>

#include "commands/side_files.hpp"
#include "core/setting.hpp"
#include "core/wording.hpp"
#include "emmsp/emmsp.hpp"
#include "io/message.hpp"

namespace emmsp::python {
namespace {

using Words = std::vector<std::string>;
using Choices = std::initializer_list<std::string_view>;

/// One option's values.
struct Given {
  const std::string& flag;
  const Words& words;

  [[noreturn]] void refuse(std::string_view wanted) const {
    throw Error(Error::Kind::usage, fmt::format("{} takes {}, not {}.", as_argument(flag, ""),
                                                wanted, cite(io::list_of(words))));
  }

  [[nodiscard]] const std::string& word() const {
    if (words.size() != 1) refuse("one value");
    return words.front();
  }

  [[nodiscard]] int count() const { return commands::parse_count(as_argument(flag, ""), word()); }

  /// The word's place among the choices.
  [[nodiscard]] int among(Choices choices) const {
    const auto* const found = std::ranges::find(choices, word());
    if (found == choices.end()) refuse("one of " + io::list_of({choices.begin(), choices.end()}));
    return static_cast<int>(found - choices.begin());
  }
};

using Setters = std::map<std::string_view, std::function<void(const Given&)>>;

Setters input_setters(io::ReadOptions& read) {
  const auto word = [](std::string& target) {
    return [&target](const Given& given) { target = given.word(); };
  };
  const auto words = [](Words& target) {
    return [&target](const Given& given) { target = given.words; };
  };
  return {{"value", words(read.values)},
          {"time", word(read.time)},
          {"id", word(read.id)},
          {"exog", words(read.exog)},
          {"cutoff", word(read.cutoff)},
          {"layout", word(read.layout)},
          {"na", words(read.na)},
          {"date-order", word(read.date_order)},
          {"sep", word(read.sep)},
          {"decimal", word(read.decimal)},
          {"encoding", word(read.encoding)},
          {"freq", word(read.freq)},
          {"tz", word(read.tz)},
          {"agg", word(read.agg)},
          {"fill", word(read.fill)},
          {"closed", word(read.closed)}};
}

Model model_of(const Given& given) {
  return static_cast<Model>(given.among(
      {model_name(Model::automatic), model_name(Model::classic), model_name(Model::seasonal_naive),
       model_name(Model::naive), model_name(Model::analog), model_name(Model::structural)}));
}

/// The flag's reader would take 0.5 alone for a slip, but here it is the fraction 0.005.
std::vector<double> percentages_of(const Given& given) {
  std::vector<double> percentages;
  percentages.reserve(given.words.size());
  for (const std::string& word : given.words)
    percentages.push_back(number_from<double>(word).value_or(0));
  return percentages;
}

Setters model_setters(commands::Settings& settings) {
  using namespace commands;
  Options& to = settings.options;
  return {{"horizon", [&](const Given& given) { parse_horizon(given.word(), settings); }},
          {"model", [&](const Given& given) { to.model = model_of(given); }},
          {"window", [&](const Given& given) { to.window = given.count(); }},
          {"step", [&](const Given& given) { to.step = given.count(); }},
          {"neighbors", [&](const Given& given) { to.neighbors = given.count(); }},
          {"period", [&](const Given& given) { settings.periods = parse_periods(given.words); }},
          {"level", [&](const Given& given) { to.levels = parse_levels(given.words); }},
          {"quantiles", [&](const Given& given) { to.quantiles = percentages_of(given); }},
          {"point",
           [&](const Given& given) {
             to.point = static_cast<Point>(given.among({"auto", "median", "mean"}));
           }},
          {"floor", [&](const Given& given) { to.floor = parse_floor(given.word()); }},
          {"ceiling", [&](const Given& given) { to.ceiling = parse_ceiling(given.word()); }},
          {"summarize", [&](const Given& given) { parse_summary(given.word(), settings); }},
          {"calendar",
           [&](const Given& given) {
             to.learn_dates = given.among({"auto", "none"}) == 0;
           }},
          {"outliers",
           [&](const Given& given) {
             to.repair_outliers = given.among({"repair", "keep"}) == 0;
           }},
          {"holidays", [&](const Given& given) { parse_holidays(given.words, settings); }},
          {"future", [&](const Given& given) { settings.future_file = given.word(); }}};
}

int device_of(const Given& given) {
  const int device = number_from<int>(given.word()).value_or(-1);
  if (device < 0) given.refuse("a GPU's number, from 0");
  return device;
}

Setters call_setters(Request& to) {
  using namespace commands;
  return {
      {"origins", [&](const Given& given) { parse_origins(given.word(), to.backtest.origins); }},
      {"stride", [&](const Given& given) { to.backtest.origins.stride = given.count(); }},
      {"baselines",
       [&](const Given& given) {
         to.backtest.baselines = given.among({"all", "none"}) == 0;
       }},
      {"scores", [&](const Given& given) { to.scores = parse_scores(given.words); }},
      {"windows", [&](const Given& given) { to.tune.windows = parse_windows(given.words); }},
      {"top", [&](const Given& given) { to.top = given.count(); }},
      {"title", [&](const Given& given) { to.caption.title = given.word(); }},
      {"unit", [&](const Given& given) { to.caption.unit = given.word(); }},
      {"threads", [&](const Given& given) { to.resources.threads = given.count(); }},
      {"device", [&](const Given& given) { to.resources.device = device_of(given); }},
      {"verbose",
       [&](const Given& given) {
         to.lists_every_note = given.among({"True", "False"}) == 0;
       }},
      {"on-error", [&](const Given& given) {
         to.stops_at_failure = given.among({"raise", "warn"}) == 0;
       }}};
}

}  // namespace

Request parse_request(const Flags& flags) {
  Request request;
  request.settings.options.name_option = as_argument;
  Setters setters = call_setters(request);
  setters.merge(model_setters(request.settings));
  setters.merge(input_setters(request.settings.read));
  for (const auto& [flag, words] : flags) setters.at(flag)({flag, words});
  request.tune.origins = request.backtest.origins;
  request.backtest.crps = std::ranges::any_of(
      request.scores, [](const auto& score) { return score.figure == &Score::crps; });
  commands::validate(request.settings);
  return request;
}

std::string as_argument(std::string_view flag, std::string_view value) {
  const std::map<std::string_view, std::string_view> statsforecast_names{
      {"horizon", "h"},   {"id", "id_col"},         {"time", "time_col"},   {"value", "target_col"},
      {"future", "X_df"}, {"origins", "n_windows"}, {"stride", "step_size"}};
  const auto renamed = statsforecast_names.find(flag);
  std::string name(renamed == statsforecast_names.end() ? flag : renamed->second);
  std::ranges::replace(name, '-', '_');
  if (value.empty()) return name;
  if (value == "none" && name.ends_with("_col")) return name + "=None";
  const bool is_number = number_from<double>(value).has_value();
  return is_number ? fmt::format("{}={}", name, value) : fmt::format("{}=\"{}\"", name, value);
}

}  // namespace emmsp::python
