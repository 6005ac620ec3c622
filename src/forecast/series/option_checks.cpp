// The public calls that touch no series.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "calendar/holidays.hpp"
#include "core/limits.hpp"
#include "device/runtime.hpp"
#include "emmsp/emmsp.hpp"
#include "forecast/series/model_settings.hpp"
#include "forecast/series/option_checks.hpp"

namespace emmsp {
namespace {

using forecasting::refuse;

constexpr std::size_t most_levels = 100;
constexpr int most_slots = 4'000;

void validate_percentages(const std::vector<double>& all, std::string_view what) {
  if (all.size() > most_levels) refuse(fmt::format("give at most {} {}s", most_levels, what));
  for (const double one : all) {
    if (!(one > 0 && one < 100)) {
      refuse(fmt::format("a {} is a percentage above 0 and below 100, not {}", what, one));
    }
    if (std::count(all.begin(), all.end(), one) > 1) {
      refuse(fmt::format("the {} {} is given twice", what, one));
    }
  }
}

}  // namespace

void forecasting::refuse(const std::string& message) { throw Error(Error::Kind::usage, message); }

void forecasting::require_within(std::string_view what, int value, int least, int most) {
  if (value < least || value > most) {
    refuse(fmt::format("{} must be from {} to {}, not {}", what, least, most, value));
  }
}

void forecasting::require_unset_or_within(std::string_view what, int value, int least, int most) {
  if (value != 0) require_within(what, value, least, most);
}

void validate(const Options& options) {
  using forecasting::require_unset_or_within;
  model_name(options.model);
  require_unset_or_within("the horizon", options.horizon, 1, limits::horizon);
  require_unset_or_within("the window", options.window, 2, limits::window);
  require_unset_or_within("the step", options.step, 1, limits::points);
  require_unset_or_within("the number of neighbors", options.neighbors, 1, limits::neighbors);
  for (const std::string& code : options.holidays) calendar::require_holiday_code(code);
  if (options.summary)
    require_unset_or_within("a summary's step", options.summary->step, 1, limits::horizon);
  if (options.parts && !forecasting::is_ensemble(options.model))
    refuse("only auto, analog and structural can split a forecast into parts: use one of those");
  validate_percentages(options.levels, "level");
  validate_percentages(options.quantiles, "quantile");
  if (options.ceiling && !std::isfinite(*options.ceiling))
    refuse("the ceiling must be a finite number");
  if (options.ceiling && options.floor && *options.ceiling <= *options.floor) {
    refuse(fmt::format("the ceiling, {}, must lie above the floor, {}", *options.ceiling,
                       *options.floor));
  }
  if (options.floor && !(*options.floor < std::numeric_limits<double>::infinity())) {
    refuse("the floor must be a finite number");
  }
}

void validate_periods(std::span<const int> periods) {
  if (periods.size() > 2) refuse("give at most two periods, such as 24,168");
  if (periods.empty()) return;
  // The first period is the default horizon.
  forecasting::require_within("the period", periods[0], 1, limits::horizon);
  if (periods.size() == 1) return;
  const int slots = periods[1] / periods[0];
  if (periods[0] == 1 || periods[1] % periods[0] != 0 || slots < 2 || slots > most_slots) {
    refuse(fmt::format(
        "of two periods, the first must exceed 1 and the second be a multiple of it (2 to {} "
        "times), such as 24,168; not {},{}",
        most_slots, periods[0], periods[1]));
  }
}

std::string_view model_name(Model model) {
  switch (model) {
    case Model::automatic:
      return "auto";
    case Model::classic:
      return "classic";
    case Model::seasonal_naive:
      return "seasonal-naive";
    case Model::naive:
      return "naive";
    case Model::analog:
      return "analog";
    case Model::structural:
      return "structural";
  }
  refuse("the model must be auto, analog, structural, classic, seasonal-naive or naive");
}

void set_resources(const Resources& resources) {
  if (resources.threads < 0) refuse("the number of threads must not be negative");
  device::StartOptions wanted;
  wanted.threads = resources.threads;
  wanted.device = resources.device;
  device::configure(wanted);
}

std::string version() { return EMMSP_VERSION; }

}  // namespace emmsp
