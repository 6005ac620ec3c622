#include "forecast/prepare/prepared.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include "core/limits.hpp"
#include "core/wording.hpp"
#include "emmsp/error.hpp"
#include "forecast/prepare/parameters.hpp"
#include "forecast/prepare/repair.hpp"
#include "forecast/series/seasonality.hpp"

namespace emmsp::forecasting {
namespace {

constexpr std::size_t most_listed_outliers = 50;
constexpr auto is_real = [](double value) { return std::isfinite(value); };

double rescale(std::span<double> values) {
  const double scale = safe_scale(values);
  if (scale != 1) {
    for (double& value : values) value *= scale;
  }
  return scale;
}

/// The points at which the series was closed are gaps too, but need no note.
void mark_gaps(std::span<const double> readings, Prepared& data, const Notes& notes) {
  if (std::ranges::all_of(data.values, is_real)) return;
  data.filled.resize(data.values.size());
  for (int t = 0, closed = 0; t < data.size(); ++t) {
    // The members need a real value within reach, so through a long closure a few guesses count.
    closed = is_real(data.values[t]) ? 0 : closed + (is_real(readings[t]) ? 1 : 0);
    const bool counts = is_real(readings[t]) && closed % closed_points_per_guess == 0;
    data.filled[t] = counts ? 0 : 1;
  }
  const auto first = std::ranges::find_if_not(readings, is_real);
  const auto count = std::count_if(first, readings.end(), std::not_fn(is_real));
  if (count == 0) return;
  notes.add(
      Note::Kind::gaps,
      Message("filled {} from {} values, {}at {}", count_of(count, "missing value"),
              data.direction != 0 ? "the neighbouring" : "earlier", count > 1 ? "the first " : "",
              notes.name(data.offset + (first - readings.begin()))));
}

/// The lags at which a value may recur. A year is not a whole number of weeks, or always of days.
std::vector<int> cycles_of(const Seasonality& seasonality) {
  std::vector<int> cycles{seasonality.period, seasonality.second_period, seasonality.year,
                          seasonality.exact_year, seasonality.exact_year + 1};
  std::erase_if(cycles, [](int cycle) { return cycle < 2; });
  return cycles;
}

/// Fills the gaps and replaces the wild readings. Returns where it replaced any.
std::vector<int> repair_values(const Input& input, const ModelSettings& settings,
                               bool replaces_wild, Prepared& data) {
  // Whatever a meter adds stays added, so none of its readings is wild.
  if (data.direction != 0) {
    interpolate_gaps(data.values);
    if (replaces_wild)
      data.first_origin = std::max(data.first_origin, data.offset + absorb_jumps(data.values));
    return {};
  }
  if (!replaces_wild && data.filled.empty()) return {};
  RepairRules rules{settings.period(), replaces_wild};
  if (replaces_wild) rules.cycles = cycles_of(seasonality_of(input, settings, limits::points));
  Repairs repairs = repair(data.values, rules);
  data.first_origin = std::max(data.first_origin, data.offset + repairs.since);
  return std::move(repairs.replaced);
}

/// One note for them all. Past a limit it lists the latest, which matter most to the forecast.
void note_outliers(const Input& input, const Prepared& data, std::span<const int> replaced,
                   const Notes& notes) {
  if (replaced.empty()) return;
  std::string list = replaced.size() > most_listed_outliers ? "..." : "";
  for (const int t : replaced.last(std::min(replaced.size(), most_listed_outliers))) {
    list += fmt::format("{}{:.10g} at {} with {:.10g}", list.empty() ? "" : ", ",
                        input.values[data.offset + t], notes.name(data.offset + t),
                        data.effects.with(data.offset + t, data.sign * data.values[t]) + 0.0);
  }
  notes.add(
      Note::Kind::outlier,
      Message("replaced {}: {} (to keep outliers, use {})", count_of(replaced.size(), "outlier"),
              list, notes.option("Options::repair_outliers", "outliers", "keep")));
}

}  // namespace

Prepared::Limits Prepared::limits(int n, const Options& options) const {
  constexpr double largest = std::numeric_limits<double>::max();
  const bool is_one_sided = one_sidedness.holds_at(n);
  // A negative series may be on its way up through 0, unless it has stopped there before.
  const bool has_zero_ceiling = is_one_sided && sign < 0 && n > first_zero && !options.floor;
  const double highest = options.ceiling.value_or(has_zero_ceiling ? 0 : largest);
  const bool has_zero_floor = is_one_sided && sign > 0 && highest > 0;
  return {std::max(options.floor.value_or(has_zero_floor ? 0 : -largest), -largest), highest};
}

void Prepared::publish(std::span<double> forecast, int n, const Options& options, int terms) const {
  constexpr double largest = std::numeric_limits<double>::max();
  const Limits of_step = limits(n, options);
  const double lowest = std::clamp(terms * of_step.lowest, -largest, largest);
  const double highest = std::clamp(terms * of_step.highest, -largest, largest);
  const double unscale = 1 / scale;
  for (double& value : forecast) {
    const double unscaled = value * unscale + 0.0;  // The sum turns -0 into 0.
    value = unscaled <= lowest ? lowest : (unscaled > highest ? highest : unscaled);
  }
}

std::optional<Launch> launch_of(const Input& input, const ModelSettings& settings) {
  // A factor may explain the zeros.
  if (!is_ensemble(settings.model()) || input.factor_count() > 0) return std::nullopt;
  const Launch launch(input.values);
  return launch.from < launch.until ? std::optional(launch) : std::nullopt;
}

PositionRange history_of(const Input& input, const ModelSettings& settings) {
  PositionRange extent = real_extent(input.values);
  const std::optional<Launch> launch = launch_of(input, settings);
  if (launch && launch->holds_at(extent.end)) extent.begin = launch->position;
  return extent;
}

Prepared prepare_values(const Input& input, const ModelSettings& settings, bool repair_outliers,
                        const Notes& notes, std::span<double> storage, Effects effects) {
  Prepared data;
  const PositionRange extent = history_of(input, settings);
  const auto readings = input.values.first(extent.end).subspan(extent.begin);
  data.offset = extent.begin;
  data.values = storage.first(readings.size());
  data.effects = std::move(effects);
  if (is_ensemble(settings.model())) {
    const Sign orientation = orientation_of(readings);
    const Sign direction = direction_of(readings);
    data.sign = orientation.value;
    // Factors may take a series back where it has never gone by itself.
    const bool has_factor = std::ranges::any_of(data.effects.factors, &FactorUse::has_effect);
    data.direction =
        has_factor || !data.effects.regressed.is_closed.empty() ? 0 : data.sign * direction.value;
    data.first_origin = data.offset + std::max(orientation.since, direction.since);
  }
  const auto reading_at = [&](int t) {
    return data.sign * data.effects.without(data.offset + t, readings[t]);
  };
  for (int t = 0; t < data.size(); ++t) data.values[t] = reading_at(t);
  if (!is_real(data.values[0])) {
    const auto open = std::ranges::find_if(data.values, is_real);
    data.values[0] = open != data.values.end() ? *open : 0;
  }
  mark_gaps(readings, data, notes);
  const std::vector<int> replaced =
      repair_values(input, settings, repair_outliers && is_ensemble(settings.model()), data);
  note_outliers(input, data, replaced, notes);
  if (!replaced.empty()) data.first_wild = replaced.front();
  data.first_zero = static_cast<int>(std::ranges::find(data.values, 0.0) - data.values.begin());
  for (int t = 0; t < data.size(); ++t) {
    // A series may be negative on its special days alone.
    const bool is_special = data.effects.dates.touches(data.offset + t);
    const bool is_wild = std::ranges::binary_search(replaced, t);
    const double value =
        is_wild && !is_special
            ? data.sign * data.effects.with(data.offset + t, data.sign * data.values[t])
            : (data.effects.empty() && !data.is_filled(t) ? data.values[t]
                                                          : data.sign * readings[t]);
    data.one_sidedness.see(value, is_special);
  }
  data.scale = rescale(data.values);
  if (is_ensemble(settings.model()) && !(replaced.empty() && data.filled.empty())) {
    data.readings.resize(readings.size());
    for (int t = 0; t < data.size(); ++t) {
      const bool is_guess = data.direction != 0 || data.effects.hides(data.offset + t);
      const double reading = is_guess ? data.values[t] : reading_at(t) * data.scale;
      data.readings[t] = !data.is_filled(t)
                             ? std::clamp(reading, -largest_safe_value, largest_safe_value)
                             : std::numeric_limits<double>::quiet_NaN();
    }
  }
  return data;
}

}  // namespace emmsp::forecasting
