#include "commands/options/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "calendar/anchor.hpp"
#include "core/setting.hpp"
#include "core/words.hpp"
#include "emmsp/error.hpp"

namespace emmsp::commands {
namespace {

constexpr std::size_t most_windows = 10'000;
constexpr std::string_view count_or_length =
    "a whole number from 1 up, or a length such as 90min, 36h, 30d, 8w, 3M or 1y";
/// In the order of plan::Statistic.
constexpr std::array<std::string_view, 4> statistic_names{"sum", "mean", "max", "min"};

/// NaN unless all of the text is a finite number.
double to_number(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  const double value = number_from<double>(text).value_or(NAN);
  return std::isfinite(value) ? value : NAN;
}

std::optional<calendar::Frequency> to_length(std::string_view text) {
  using Unit = calendar::Frequency::Unit;
  const auto length = calendar::parse_frequency(text);
  const bool is_length = length && text.find_first_of("123456789") == 0 &&
                         (length->unit == Unit::fixed || length->unit == Unit::months);
  return is_length ? length : std::nullopt;
}

double to_bound(const GivenOption& given, std::string_view wanted) {
  const double bound = to_number(given.word());
  if (std::isnan(bound)) given.refuse(wanted, given.word());
  return bound;
}

void append_windows(const GivenOption& given, std::string_view text, std::vector<int>& windows) {
  constexpr std::string_view wanted = "lengths such as 24,168 or FIRST:LAST:STEP such as 24:720:24";
  std::vector<int> parts;
  for (std::size_t from = 0; from <= text.size();) {
    const std::size_t to = std::min(text.find(':', from), text.size());
    parts.push_back(given.count(text.substr(from, to - from), wanted));
    from = to + 1;
  }
  const int last = parts[parts.size() > 1 ? 1 : 0];
  if (parts.size() > 3 || last < parts[0]) given.refuse(wanted, text);
  for (long window = parts[0]; window <= last; window += parts.size() == 3 ? parts[2] : 1) {
    if (windows.size() == most_windows)
      given.refuse(fmt::format("at most {} lengths", most_windows), text);
    windows.push_back(static_cast<int>(window));
  }
}

}  // namespace

void GivenOption::refuse(std::string_view wanted, std::string_view text) const {
  throw Error(Error::Kind::usage, fmt::format("{} takes {}, not '{}'.", name, wanted, text));
}

const std::string& GivenOption::word() const {
  if (words.size() != 1) refuse("one value", fmt::to_string(fmt::join(words, ", ")));
  return words.front();
}

int GivenOption::count(std::string_view text, std::string_view wanted) const {
  const double value = to_number(text);
  if (!(value >= 1) || value != std::floor(value)) refuse(wanted, text);
  if (value > std::numeric_limits<int>::max()) refuse("a number within its limit", text);
  return static_cast<int>(value);
}

int GivenOption::among(const std::vector<std::string_view>& choices) const {
  const auto found = std::find(choices.begin(), choices.end(), word());
  if (found == choices.end()) refuse(fmt::format("one of {}", fmt::join(choices, ", ")), word());
  return static_cast<int>(found - choices.begin());
}

void set_horizon(const GivenOption& given, Settings& settings) {
  const std::string& text = given.word();
  settings.horizon_length = to_length(text);
  if (!settings.horizon_length) {
    settings.options.horizon = given.count(text, count_or_length);
    return;
  }
  const auto unit = calendar::parse_frequency(text.substr(text.find_first_not_of("0123456789")));
  settings.horizon_is_elapsed = unit && !calendar::is_daily_or_coarser(*unit);
}

void set_periods(const GivenOption& given, Settings& settings) {
  if (given.is("auto")) return;
  std::vector<int>& periods = settings.periods.emplace();
  if (given.is("none")) return;
  for (const std::string& word : given.words)
    periods.push_back(given.count(word, "lengths in points such as 24,168, or none"));
}

void set_levels(const GivenOption& given, Settings& settings) {
  std::vector<double>& levels = settings.options.levels = {};
  if (given.is("none")) return;
  for (const std::string& word : given.words) {
    const double level = to_number(word);
    // 0.95 is a slip for 95, and nobody wants an interval that holds under 1% of the values.
    if (!(level >= 1 && level < 100)) given.refuse("percentages such as 80,95, or none", word);
    if (std::ranges::count(levels, level) == 0) levels.push_back(level);
  }
}

void set_quantiles(const GivenOption& given, Settings& settings) {
  constexpr std::string_view wanted = "percentages such as 10,50,90, or none";
  if (given.is("none")) return;
  std::vector<double>& quantiles = settings.options.quantiles;
  // 0.5 may stand beside 99.5 or be written 0.5%, but 0.1,0.5,0.9 is a slip for 10,50,90.
  bool are_percentages = false;
  for (const std::string_view word : given.words) {
    const bool has_sign = word.ends_with('%');
    const double quantile = to_number(word.substr(0, word.size() - (has_sign ? 1 : 0)));
    if (!(quantile > 0 && quantile < 100)) given.refuse(wanted, word);
    if (std::ranges::count(quantiles, quantile) == 0) quantiles.push_back(quantile);
    are_percentages = are_percentages || has_sign || quantile >= 1;
  }
  if (!are_percentages) given.refuse(wanted, given.words.empty() ? "" : given.words.back());
}

void set_floor(const GivenOption& given, Settings& settings) {
  if (given.is("auto")) return;
  settings.options.floor = given.is("none") ? -std::numeric_limits<double>::infinity()
                                            : to_bound(given, "auto, none or a number");
}

void set_ceiling(const GivenOption& given, Settings& settings) {
  if (!given.is("none")) settings.options.ceiling = to_bound(given, "none or a number");
}

void set_summary(const GivenOption& given, Settings& settings) {
  if (given.is("none")) return;
  const std::string_view text = given.word();
  const std::size_t colon = text.find(':');
  const auto* const name = std::ranges::find(statistic_names, text.substr(0, colon));
  if (name == statistic_names.end())
    given.refuse("sum, mean, max or min, perhaps with a step as in max:1d or sum:month", text);
  PlanOptions& plan = settings.plan;
  plan.statistic = static_cast<plan::Statistic>(name - statistic_names.begin());
  const std::string_view step = colon == std::string_view::npos ? "" : text.substr(colon + 1);
  if (is_one_of(lowercase(step), "day week month quarter year") || calendar::parse_anchor(step)) {
    plan.period = lowercase(step);
    return;
  }
  settings.summary_length = to_length(step);
  if (!settings.summary_length && colon != std::string_view::npos) {
    plan.summary_points = GivenOption{given.name + "'s step", given.words}.count(
        step,
        "a number of points, a length such as 36h or 8w, or day, week, month, quarter or year");
  }
  if (plan.statistic == plan::Statistic::min) return;
  settings.options.summary =
      Summary{static_cast<Summary::Statistic>(*plan.statistic), plan.summary_points};
}

std::string summary_text(const Settings& settings) {
  const PlanOptions& plan = settings.plan;
  if (!plan.statistic) return "";
  return fmt::format("{}:{}", statistic_names.at(static_cast<std::size_t>(*plan.statistic)),
                     !plan.period.empty()      ? plan.period
                     : settings.summary_length ? calendar::abbreviate(*settings.summary_length)
                                               : std::to_string(plan.summary_points));
}

void set_gap(const GivenOption& given, Settings& settings) {
  settings.plan.gap_length = to_length(given.word());
  if (!settings.plan.gap_length && !given.is("0"))
    settings.plan.gap = given.count(given.word(), count_or_length);
}

void set_origins(const GivenOption& given, Settings& settings) {
  Origins& origins = settings.backtest.origins;
  origins.all = given.is("all");
  if (!origins.all) origins.count = given.count(given.word(), "a whole number from 1 up, or all");
}

void set_scores(const GivenOption& given, Settings& settings) {
  const ExtraScores known{{"wape", &Score::wape}, {"bias", &Score::bias}, {"crps", &Score::crps}};
  if (given.is("none")) return;
  for (const std::string_view word : given.words) {
    const auto found = std::ranges::find(known, word, &ExtraScore::name);
    if (found == known.end()) given.refuse("some of wape,bias,crps, or none", word);
    if (std::ranges::count(settings.scores, word, &ExtraScore::name) == 0)
      settings.scores.push_back(*found);
    if (found->figure == &Score::crps) settings.backtest.crps = true;
  }
}

void set_windows(const GivenOption& given, Settings& settings) {
  std::vector<int>& windows = settings.windows;
  for (const std::string& word : given.words) append_windows(given, word, windows);
  std::sort(windows.begin(), windows.end());
  windows.erase(std::unique(windows.begin(), windows.end()), windows.end());
}

}  // namespace emmsp::commands
