#include "forecast/dates/date_effects.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/large_pages.hpp"
#include "forecast/dates/parameters.hpp"
#include "forecast/dates/profiles.hpp"
#include "forecast/dates/recurring_dates.hpp"
#include "forecast/series/parameters.hpp"

namespace emmsp::forecasting {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

void choose_scale(std::span<const double> values, DateEffects& effects) {
  double mean_size = 0;
  double count = 0;
  double side = 0;
  effects.multiplies = true;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    mean_size += (std::abs(value) - mean_size) / ++count;
    if (side == 0 && value != 0) side = std::copysign(1.0, value);
    effects.multiplies = effects.multiplies && value * side >= 0;
  }
  effects.unit = side * mean_size;
  effects.lift = lift_of_logarithm * effects.unit;
}

/// Each value less the median of the like ones, three before it and three after.
/// Where a season begins or ends those disagree, and a day is special only beyond all but one of
/// them.
std::vector<double> departures_of(std::span<const double> values, int first, int lag) {
  const int end = static_cast<int>(values.size());
  std::vector<double> departures;
  assign_large(departures, end, unknown);
  std::vector<std::array<float, 2>> inner_ranges(lag > 1 ? end - first : 0);
  double mean_range = 0;
  for (int t = first; t < end; ++t) {
    // The others sort last. A sorting network has no branches for the values to mislead.
    constexpr int side = like_values_each_side;
    std::array<double, 2 * side> like{};
    int count = 0;
    for (int i = 0; i < 2 * side; ++i) {
      const std::int64_t other = t + std::int64_t{i < side ? i - side : i - side + 1} * lag;
      const bool counts = other >= first && other < end && !std::isnan(values[other]);
      like[i] = counts ? values[other] : std::numeric_limits<double>::infinity();
      count += counts ? 1 : 0;
    }
    const auto order = [&](int i, int j) {
      const double low = std::min(like[i], like[j]);
      like[j] = std::max(like[j], like[i]);
      like[i] = low;
    };
    for (int round = 0; round < side; ++round) {
      for (int i = 0; i < 2 * side; i += 2) order(i, i + 1);
      for (int i = 1; i < 2 * side - 1; i += 2) order(i, i + 1);
    }
    if (count == 0) continue;
    const double median = (like[count / 2] + like[(count - 1) / 2]) / 2;
    departures[t] = values[t] - median;
    if (inner_ranges.empty() || count <= side) continue;
    inner_ranges[t - first] = {static_cast<float>(like[1] - median),
                               static_cast<float>(like[count - 2] - median)};
    mean_range += (like[count - 2] - like[1]) / (end - first);
  }
  for (int i = 0; i < std::ssize(inner_ranges); ++i) {
    const auto [low, high] = inner_ranges[i];
    if (high - low > ranges_at_edge * mean_range)
      departures[first + i] -= std::clamp<double>(departures[first + i], low, high);
  }
  return departures;
}

/// A stretch that is mostly missing, or not over yet, is unknown.
std::vector<double> means_by_stretch(std::span<const double> departures,
                                     const DateSpans& stretches) {
  const int known = static_cast<int>(departures.size());
  std::vector<double> means(stretches.begun_before(known), unknown);
  for (int i = 0; i < std::ssize(means); ++i) {
    if (i + 1 == std::ssize(means) && stretches.has_times_of_day()) break;
    if (stretches.end(i) > known) break;
    double sum = 0;
    int count = 0;
    for (int t = stretches.begin(i); t < stretches.end(i); ++t) {
      if (std::isnan(departures[t])) continue;
      sum += departures[t];
      ++count;
    }
    if (2 * count > stretches.end(i) - stretches.begin(i)) means[i] = sum / count;
  }
  return means;
}

/// An effect is only an estimate, and some occasions vary more than ordinary days do.
double widening_for(const DateEffect& occasion, const Departures& departures) {
  const double noise = departures.noise();
  const Departures::InnovationSums seen = departures.evidence(occasion);
  if (noise == 0 || std::abs(occasion.effect) < noise) return 1;
  const double scatter =
      (seen.squares / (noise * noise) + prior_occurrences) / (seen.count - 1 + prior_occurrences);
  return std::clamp(std::sqrt(scatter * (1 + 1 / std::max(seen.count, 1.0))), 1.0, most_widening);
}

void add_dates(std::span<const DateEffect> dates, const DateSpans& stretches,
               const Departures& departures, DateEffects& effects) {
  for (const DateEffect& date : dates) {
    const auto widening = static_cast<float>(widening_for(date, departures));
    for (const int stretch : date.stretches) {
      for (int t = stretches.begin(stretch); t < stretches.end(stretch); ++t) {
        effects.sizes[t] += date.effect;
        effects.widenings[t] = std::max(effects.widenings[t], widening);
      }
    }
    for (const int stretch : date.doubtful) {
      const bool is_expected = std::ranges::binary_search(date.stretches, stretch);
      for (int t = stretches.begin(stretch); t < stretches.end(stretch); ++t)
        effects.other_outcomes[t] = is_expected ? -date.effect : date.effect;
    }
  }
}

/// The mean of the latest values, for stating an effect that multiplies in the series' own units.
double recent_level(std::span<const double> values, int lag) {
  double mean = 0;
  double count = 0;
  for (const double value : values.last(
           std::min<std::size_t>(values.size(), std::size_t{weeks_of_recent_level} * lag))) {
    if (std::isfinite(value)) mean += (value - mean) / ++count;
  }
  return mean;
}

}  // namespace

StepChange DateEffects::at(int position) const {
  const auto other = other_outcomes.find(position);
  if (!touches(position) && other == other_outcomes.end()) return {};
  const double gap = other != other_outcomes.end() ? other->second : 0;
  // The 95% interval reaches the other outcome.
  constexpr double reach = knot_normal_deviate(knot_count - 1);
  if (!multiplies)
    return {1, unit * sizes[position], widenings[position], std::abs(unit * gap) / reach};
  const double gain = std::exp(sizes[position]);
  const double share = gain * std::abs(std::expm1(gap)) / reach;
  return {gain, lift * (gain - 1), widenings[position], share * std::abs(lift), share};
}

double DateEffects::without(int position, double value) const {
  if (!touches(position) || !std::isfinite(value)) return value;
  const StepChange change = at(position);
  const double ordinary = (value - change.offset) / change.gain;
  if (!std::isfinite(ordinary)) return value;
  return multiplies && value / lift >= 0 && ordinary / lift < 0 ? 0 : ordinary;
}

DateEffects find_date_effects(const Input& input, std::span<const double> values,
                              PositionRange range, bool keeps_holidays,
                              std::vector<Cause>* causes) {
  const int training_end = static_cast<int>(values.size());
  const DateSpans stretches(input, range.begin, range.end);
  if (stretches.begun_before(training_end) < fewest_stretches_for_dates) return {};
  const int week = stretches.points_in_week();
  const auto first = static_cast<int>(
      std::max<std::int64_t>(range.begin, training_end - std::int64_t{weeks_learnt_from} * week));
  DateEffects effects;
  choose_scale(values.subspan(first), effects);
  if (effects.lift == 0) return {};

  std::vector<double> scaled;
  assign_large(scaled, training_end, unknown);
  for (int t = first; t < training_end; ++t) {
    if (!std::isfinite(values[t])) continue;
    scaled[t] =
        effects.multiplies ? std::log(values[t] / effects.lift + 1) : values[t] / effects.unit;
  }
  std::vector<double> by_point = departures_of(scaled, first, week);
  Departures departures(means_by_stretch(by_point, stretches));
  const std::vector<DateEffect> dates =
      find_recurring_dates(stretches, effects.multiplies, keeps_holidays, departures);
  if (dates.empty()) return {};

  assign_large(effects.sizes, range.end, 0);
  assign_large(effects.widenings, range.end, 1);
  add_dates(dates, stretches, departures, effects);
  if (stretches.has_times_of_day()) add_profiles(dates, stretches, by_point, effects.sizes);
  if (causes == nullptr) return effects;
  const double level = recent_level(values.subspan(first), week) + effects.lift;
  for (const DateEffect& date : dates) {
    causes->push_back(
        {Cause::Kind::calendar, date.name,
         effects.multiplies ? level * std::expm1(date.effect) : effects.unit * date.effect});
    for (const int stretch : date.stretches) {
      for (int t = stretches.begin(stretch); t < stretches.end(stretch); ++t)
        causes->back().positions.push_back(t);
    }
  }
  return effects;
}

}  // namespace emmsp::forecasting
