#include "commands/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/setting.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands {
namespace {

constexpr std::size_t most_windows = 10'000;

[[noreturn]] void refuse(std::string_view flag, std::string_view wanted, std::string_view text) {
  throw Error(Error::Kind::usage, fmt::format("{} takes {}, not '{}'.", flag, wanted, text));
}

// NaN unless all of the text is a finite number.
double to_number(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  const double value = number_from<double>(text).value_or(NAN);
  return std::isfinite(value) ? value : NAN;
}

int to_count(std::string_view flag, std::string_view wanted, std::string_view text) {
  const double value = to_number(text);
  if (!(value >= 1) || value != std::floor(value)) refuse(flag, wanted, text);
  if (value > std::numeric_limits<int>::max()) refuse(flag, "a number within its limit", text);
  return static_cast<int>(value);
}

constexpr std::string_view count_or_length =
    "a whole number from 1 up, or a length such as 90min, 36h, 30d, 8w, 3M or 1y";

std::optional<calendar::Frequency> to_length(std::string_view text) {
  using Unit = calendar::Frequency::Unit;
  const auto length = calendar::parse_frequency(text);
  const bool is_length = length && text.find_first_of("123456789") == 0 &&
                         (length->unit == Unit::fixed || length->unit == Unit::months);
  return is_length ? length : std::nullopt;
}

bool is_only(const std::vector<std::string>& words, std::string_view word) {
  return words.size() == 1 && words.front() == word;
}

void append_windows(std::string_view text, std::vector<int>& windows) {
  constexpr std::string_view wanted = "lengths such as 24,168 or FIRST:LAST:STEP such as 24:720:24";
  std::vector<int> parts;
  for (std::size_t from = 0; from <= text.size();) {
    const std::size_t to = std::min(text.find(':', from), text.size());
    parts.push_back(to_count("--windows", wanted, text.substr(from, to - from)));
    from = to + 1;
  }
  const int last = parts[parts.size() > 1 ? 1 : 0];
  if (parts.size() > 3 || last < parts[0]) refuse("--windows", wanted, text);
  for (long window = parts[0]; window <= last; window += parts.size() == 3 ? parts[2] : 1) {
    if (windows.size() == most_windows) {
      refuse("--windows", fmt::format("at most {} lengths", most_windows), text);
    }
    windows.push_back(static_cast<int>(window));
  }
}

}  // namespace

std::string as_flag(std::string_view option, std::string_view value) {
  return fmt::format("--{}{}{}", option, value.empty() ? "" : " ", value);
}

void validate(const Settings& settings) {
  emmsp::validate(settings.options);
  if (settings.periods) validate_periods(*settings.periods);
}

int parse_count(std::string_view flag, std::string_view text) {
  return to_count(flag, "a whole number from 1 up", text);
}

void parse_horizon(std::string_view text, Settings& settings) {
  settings.horizon_length = to_length(text);
  if (!settings.horizon_length) {
    settings.options.horizon = to_count("--horizon", count_or_length, text);
    return;
  }
  const auto unit = calendar::parse_frequency(text.substr(text.find_first_not_of("0123456789")));
  settings.horizon_is_elapsed = unit && !calendar::is_daily_or_coarser(*unit);
}

std::string_view statistic_name(Summary::Statistic statistic) {
  constexpr std::array<std::string_view, 3> names{"sum", "mean", "max"};
  return names.at(static_cast<std::size_t>(statistic));
}

void parse_summary(std::string_view text, Settings& settings) {
  using Statistic = Summary::Statistic;
  if (text == "none") return;
  const std::size_t colon = text.find(':');
  for (const Summary::Statistic statistic : {Statistic::sum, Statistic::mean, Statistic::max}) {
    if (text.substr(0, colon) != statistic_name(statistic)) continue;
    Summary& summary = settings.options.summary.emplace(Summary{statistic});
    if (colon == std::string_view::npos) return;
    const std::string_view step = text.substr(colon + 1);
    settings.summary_length = to_length(step);
    if (!settings.summary_length)
      summary.step = to_count("--summarize's step", count_or_length, step);
    return;
  }
  refuse("--summarize", "sum, mean or max, perhaps with a step as in max:1d", text);
}

std::optional<std::vector<int>> parse_periods(const std::vector<std::string>& words) {
  if (is_only(words, "auto")) return std::nullopt;
  std::vector<int> periods;
  if (is_only(words, "none")) return periods;
  for (const std::string& word : words) {
    periods.push_back(to_count("--period", "lengths in points such as 24,168, or none", word));
  }
  return periods;
}

std::vector<double> parse_levels(const std::vector<std::string>& words) {
  std::vector<double> levels;
  if (is_only(words, "none")) return levels;
  for (const std::string& word : words) {
    const double level = to_number(word);
    // 0.95 is a slip for 95, and nobody wants an interval that holds under 1% of the values.
    if (!(level >= 1 && level < 100)) refuse("--level", "percentages such as 80,95, or none", word);
    if (std::find(levels.begin(), levels.end(), level) == levels.end()) levels.push_back(level);
  }
  return levels;
}

std::vector<double> parse_quantiles(const std::vector<std::string>& words) {
  constexpr std::string_view wanted = "percentages such as 10,50,90, or none";
  std::vector<double> quantiles;
  if (is_only(words, "none")) return quantiles;
  for (const std::string& word : words) {
    const double quantile = to_number(word);
    if (!(quantile > 0 && quantile < 100)) refuse("--quantiles", wanted, word);
    if (std::find(quantiles.begin(), quantiles.end(), quantile) == quantiles.end())
      quantiles.push_back(quantile);
  }
  // 0.5 may stand beside 99.5, but 0.1,0.5,0.9 is a slip for 10,50,90.
  if (std::all_of(quantiles.begin(), quantiles.end(), [](double one) { return one < 1; })) {
    refuse("--quantiles", wanted, words.empty() ? "" : words.back());
  }
  return quantiles;
}

ExtraScores parse_scores(const std::vector<std::string>& words) {
  ExtraScores known{{"wape", &Score::wape}, {"bias", &Score::bias}, {"crps", &Score::crps}};
  ExtraScores chosen;
  if (is_only(words, "none")) return chosen;
  for (const std::string& word : words) {
    const auto is_it = [&](const ExtraScore& score) { return score.name == word; };
    const auto found = std::find_if(known.begin(), known.end(), is_it);
    if (found == known.end()) refuse("--scores", "some of wape,bias,crps, or none", word);
    if (std::none_of(chosen.begin(), chosen.end(), is_it)) chosen.push_back(*found);
  }
  return chosen;
}

std::optional<double> parse_ceiling(std::string_view text) {
  if (text == "none") return std::nullopt;
  const double ceiling = to_number(text);
  if (std::isnan(ceiling)) refuse("--ceiling", "none or a number", text);
  return ceiling;
}

std::optional<double> parse_floor(std::string_view text) {
  if (text == "auto") return std::nullopt;
  if (text == "none") return -std::numeric_limits<double>::infinity();
  const double floor = to_number(text);
  if (std::isnan(floor)) refuse("--floor", "auto, none or a number", text);
  return floor;
}

std::vector<int> parse_windows(const std::vector<std::string>& words) {
  std::vector<int> windows;
  for (const std::string& word : words) append_windows(word, windows);
  std::sort(windows.begin(), windows.end());
  windows.erase(std::unique(windows.begin(), windows.end()), windows.end());
  return windows;
}

void parse_origins(std::string_view text, Origins& origins) {
  origins.all = text == "all";
  if (!origins.all) origins.count = to_count("--origins", "a whole number from 1 up, or all", text);
}

}  // namespace emmsp::commands
