#include "forecast/prepare/prepared.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/limits.hpp"
#include "core/wording.hpp"
#include "emmsp/error.hpp"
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

void mark_gaps(Prepared& data, const Notes& notes) {
  const auto first = std::find_if_not(data.values.begin(), data.values.end(), is_real);
  if (first == data.values.end()) return;
  data.filled.resize(data.values.size());
  std::transform(data.values.begin(), data.values.end(), data.filled.begin(),
                 [](double value) { return !is_real(value); });
  const auto count = std::count(data.filled.begin(), data.filled.end(), 1);
  notes.add(
      Note::Kind::gaps,
      Message("filled {} from {} values, {}at {}", count_of(count, "missing value"),
              data.direction != 0 ? "the neighbouring" : "earlier", count > 1 ? "the first " : "",
              notes.name(data.offset + (first - data.values.begin()))));
}

/// Marks where any factor does something unusual, which may explain an unusual value.
std::vector<bool> factor_events(const Input& input, PositionRange extent) {
  std::vector<bool> events(input.factor_count() > 0 ? extent.end - extent.begin : 0);
  for (std::size_t f = 0; f < input.factor_count(); ++f) {
    const auto values = input.factor(f).values;
    const auto known = values.first(std::min<std::size_t>(values.size(), extent.end));
    mark_events(known.subspan(std::min<std::size_t>(known.size(), extent.begin)), events);
  }
  return events;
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
  if (replaces_wild) {
    rules.cycles = cycles_of(seasonality_of(input, settings, limits::points));
    rules.is_explained = factor_events(input, {data.offset, data.offset + data.size()});
  }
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
                        data.sign * data.values[t] + 0.0);
  }
  notes.add(Note::Kind::outlier,
            Message("replaced {}, judged by earlier values: {} (see {})",
                    count_of(replaced.size(), "outlier"), list,
                    notes.option("Options::repair_outliers", "outliers", "keep")));
}

void require_future(const FactorInput& factor, int begin, int end, const Notes& notes) {
  int count = 0;
  int first = 0;
  int last = 0;
  for (int t = begin; t < end; ++t) {
    if (t < std::ssize(factor.values) && is_real(factor.values[t])) continue;
    if (count++ == 0) first = t;
    last = t;
  }
  if (count == 0) return;
  const std::string rows =
      count == 1 ? "the row for " + notes.name(first)
                 : fmt::format("the rows from {} to {}", notes.name(first), notes.name(last));
  const std::string apart = notes.option("", "future");
  throw MessageError(
      Error::Kind::data,
      Message("the factor '{}' lacks {} of the horizon: add {} with the factor's "
              "values{}, or forecast from earlier with {}",
              Message::subject(std::string(factor.name)), count_of(count, "future value"), rows,
              apart.empty() ? "" : ", give them in " + apart,
              notes.option("a shorter series", "cutoff")));
}

std::vector<double> filled_factor(const FactorInput& factor, const Prepared& data, int end,
                                  int period, const Notes& notes) {
  const int begin = data.offset;
  std::vector<double> values(end - begin, std::numeric_limits<double>::quiet_NaN());
  const int known = std::min<std::ptrdiff_t>(end, std::ssize(factor.values));
  if (known > begin) std::copy_n(&factor.values[begin], known - begin, values.begin());
  const auto first = std::find_if(values.begin(), values.end(), is_real);
  if (first == values.end()) {
    throw MessageError(
        Error::Kind::data,
        Message("the factor '{}' has no values: leave it out of {}",
                Message::subject(std::string(factor.name)), notes.option("the factors", "exog")));
  }
  // Where the series has a gap too, the note on its gaps covers the factor's.
  std::size_t missing = 0;
  for (int t = 0; t < data.size(); ++t) missing += !is_real(values[t]) && !data.is_filled(t);
  if (missing > 0) {
    notes.add(Note::Kind::factors,
              Message("filled {} of the factor '{}'", count_of(missing, "missing value"),
                      Message::subject(std::string(factor.name))));
  }
  // Before its first value a factor is constant, and a constant plays no part in a fit.
  std::fill(values.begin(), first, *first);
  repair(values, {period});
  return values;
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

void Prepared::add_factor_of_effects() {
  if (effects.factor.empty()) return;
  factors.emplace_back(effects.factor.begin() + offset, effects.factor.end());
  factor_scales.push_back(1);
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
    data.direction = data.sign * direction.value;
    data.first_origin = data.offset + std::max(orientation.since, direction.since);
  }
  const auto reading_at = [&](int t) {
    return data.sign * data.effects.without(data.offset + t, readings[t]);
  };
  for (int t = 0; t < data.size(); ++t) data.values[t] = reading_at(t);
  mark_gaps(data, notes);
  const std::vector<int> replaced =
      repair_values(input, settings, repair_outliers && is_ensemble(settings.model()), data);
  note_outliers(input, data, replaced, notes);
  if (!replaced.empty()) data.first_wild = replaced.front();
  data.first_zero = static_cast<int>(std::ranges::find(data.values, 0.0) - data.values.begin());
  for (int t = 0; t < data.size(); ++t) {
    // A series may be negative on its special days alone.
    const bool is_special = data.effects.touches(data.offset + t);
    const double value = is_special || data.is_filled(t) ? data.sign * readings[t] : data.values[t];
    data.one_sidedness.see(value, is_special);
  }
  data.scale = rescale(data.values);
  if (is_ensemble(settings.model()) && !(replaced.empty() && data.filled.empty())) {
    data.readings.resize(readings.size());
    for (int t = 0; t < data.size(); ++t) {
      const double reading = data.direction != 0 ? data.values[t] : reading_at(t) * data.scale;
      data.readings[t] = is_real(readings[t])
                             ? std::clamp(reading, -largest_safe_value, largest_safe_value)
                             : std::numeric_limits<double>::quiet_NaN();
    }
  }
  return data;
}

void prepare_factors(const Input& input, const ModelSettings& settings, int future,
                     const Notes& notes, Prepared& data) {
  if (input.factor_count() == 0) return;
  if (!uses_kernels(settings.model())) {
    return notes.add(Note::Kind::factors, "the naive models use no factors");
  }
  if (input.factor_count() > limits::factors) {
    throw MessageError(Error::Kind::data, Message("the series has {} factors: give at most {}",
                                                  input.factor_count(), limits::factors));
  }
  const int end = data.offset + data.size();
  for (std::size_t f = 0; f < input.factor_count(); ++f) {
    const FactorInput factor = input.factor(f);
    require_future(factor, end, end + future, notes);
    data.factors.push_back(filled_factor(factor, data, end + future, settings.period(), notes));
    data.factor_scales.push_back(rescale(data.factors.back()));
  }
}

}  // namespace emmsp::forecasting
