#include "forecast/dates/effects.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "core/large_pages.hpp"
#include "forecast/dates/flags.hpp"
#include "forecast/dates/occasions.hpp"
#include "forecast/dates/parameters.hpp"
#include "forecast/dates/profiles.hpp"
#include "forecast/series/parameters.hpp"

namespace emmsp::forecasting {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

void choose_scale(std::span<const double> values, Effects& effects) {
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

/// Each value less the median of the like ones, three before it and three after, that are ordinary.
/// Where a season begins or ends those disagree, and a day is special only beyond all but one of
/// them.
std::vector<double> departures_of(std::span<const double> values,
                                  const std::vector<bool>& is_special, int first, int lag) {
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
      const bool counts =
          other >= first && other < end && !is_special[other] && !std::isnan(values[other]);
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

void add_dates(const Calendar& calendar, const DateSpans& stretches, std::vector<double>& by_point,
               Effects& effects) {
  Departures departures(means_by_stretch(by_point, stretches));
  std::vector<DateEffect> occasions;
  if (calendar.has_holidays) add_holidays(calendar.holidays, stretches, departures, occasions);
  if (calendar.learns_dates && departures.count() >= fewest_stretches_for_dates) {
    add_recurring_dates(stretches, effects.multiplies, departures, occasions);
  }
  refit_all(departures, occasions, final_sweeps);

  std::vector<double> totals(stretches.count());
  for (const DateEffect& occasion : occasions) {
    const auto widening = static_cast<float>(widening_for(occasion, departures));
    for (const int stretch : occasion.stretches) {
      totals[stretch] += occasion.effect;
      for (int t = stretches.begin(stretch); t < stretches.end(stretch); ++t) {
        effects.sizes[t] += occasion.effect;
        effects.widenings[t] = std::max(effects.widenings[t], widening);
      }
    }
  }
  if (stretches.has_times_of_day() && calendar.has_holidays) {
    effects.factor.resize(effects.sizes.size());
    for (int day = 0; day < stretches.count(); ++day) {
      if (std::abs(totals[day]) < departures.noise()) continue;
      std::fill(&effects.factor[stretches.begin(day)], effects.factor.data() + stretches.end(day),
                totals[day]);
    }
  }
  if (stretches.has_times_of_day()) add_profiles(occasions, stretches, by_point, effects.sizes);

  // A holiday is reported with what it shares with the others, as it was on its latest days.
  for (const DateEffect& occasion : occasions) {
    if (occasion.name.empty()) continue;
    double size = occasion.effect;
    if (occasion.kind == Cause::Kind::holiday) {
      size = 0;
      for (const int stretch : occasion.stretches)
        size += totals[stretch] / static_cast<double>(occasion.stretches.size());
      if (std::abs(size) < departures.noise() / 2 &&
          std::abs(occasion.effect) < departures.noise() / 2 && !occasion.is_main)
        continue;
    }
    effects.causes.push_back({occasion.kind, occasion.name, size});
    for (const int stretch : occasion.stretches) {
      for (int t = stretches.begin(stretch); t < stretches.end(stretch); ++t)
        effects.causes.back().positions.push_back(t);
    }
  }
}

/// The position after the latest value, from `from` on, that has changed since a week before by far
/// more than any other lately; or `from`. It may be a special day, which a forecast must not wait
/// to learn.
int end_of_latest_jump(std::span<const double> values, int from, int lag) {
  int end = from;
  double largest = 0;
  for (int t = std::max(from - changes_compared, lag); t < std::ssize(values); ++t) {
    const double change = std::abs(values[t] - values[t - lag]);
    if (t >= from && change > largest) end = t + 1;
    if (change > largest) largest = change;
  }
  return end;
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

StepChange Effects::at(int position) const {
  if (!touches(position)) return {};
  if (!multiplies) return {1, unit * sizes[position], widenings[position]};
  const double gain = std::exp(sizes[position]);
  return {gain, lift * (gain - 1), widenings[position]};
}

double Effects::without(int position, double value) const {
  if (!touches(position) || !std::isfinite(value)) return value;
  const StepChange change = at(position);
  const double ordinary = (value - change.offset) / change.gain;
  if (!std::isfinite(ordinary)) return value;
  return multiplies && value / lift >= 0 && ordinary / lift < 0 ? 0 : ordinary;
}

EffectFinder::EffectFinder(const Input& input, const Calendar& calendar, int begin, int period)
    : input_(input),
      calendar_(calendar),
      begin_(begin),
      lag_(points_in_week(input)),
      uses_dates_(lag_ != 0 && (calendar.learns_dates || calendar.has_holidays)) {
  if (lag_ == 0) lag_ = period;
}

int EffectFinder::training_end(int origin) const {
  // At most the latest sixteenth of the history waits, and no more than a month or two.
  const int longest_wait = (lag_ > days_in_week ? sub_daily_weeks_waited : weeks_waited) * lag_;
  const int stride =
      std::min(static_cast<int>(std::bit_floor(std::max((origin - begin_) / history_per_wait, 1U))),
               longest_wait);
  const int end = origin - (origin - begin_) % stride;
  const bool watches = uses_dates_ && lag_ <= days_in_week;
  return std::max(watches ? end_of_latest_jump(input_.values.first(origin), end, lag_) : end,
                  end_of_latest_flag(input_, begin_, end, origin));
}

int EffectFinder::training_begin(int training_end) const {
  const std::int64_t windows = uses_dates_ ? std::int64_t{weeks_learnt_from} * lag_ : training_end;
  return static_cast<int>(std::max<std::int64_t>(begin_, training_end - windows));
}

void EffectFinder::require_holidays(int training_end, int end) const {
  if (!uses_dates_ || !calendar_.has_holidays) return;
  for (const int position : {training_begin(training_end), end - 1}) {
    calendar_.holidays.require_covers(
        static_cast<int>(calendar::floor_div(input_.time_at(position), calendar::one_day)));
  }
}

Effects EffectFinder::find(int training_end, int end) const {
  Effects effects;
  const DateSpans stretches = uses_dates_ ? DateSpans(input_, begin_, end) : DateSpans();
  const int first = training_begin(training_end);
  const auto values = input_.values.first(training_end);
  const std::vector<Flag> flags = flags_among(input_, begin_, training_end);
  const bool has_dates =
      uses_dates_ && (calendar_.has_holidays ||
                      stretches.begun_before(training_end) >= fewest_stretches_for_dates);
  choose_scale(values.subspan(first), effects);
  if (effects.lift == 0 || (flags.empty() && !has_dates)) return {};

  std::vector<double> scaled;
  assign_large(scaled, training_end, unknown);
  for (int t = first; t < training_end; ++t) {
    if (!std::isfinite(values[t])) continue;
    scaled[t] =
        effects.multiplies ? std::log(values[t] / effects.lift + 1) : values[t] / effects.unit;
  }
  std::vector<bool> is_special(end);
  for (const Flag& flag : flags) {
    for (int t = first; t < training_end; ++t) is_special[t] = is_special[t] || flag.at(t) != 0;
  }
  std::vector<double> departures = departures_of(scaled, is_special, first, lag_);

  assign_large(effects.sizes, end, 0);
  assign_large(effects.widenings, end, 1);
  for (const Flag& flag : flags) {
    const double size = fit_flag(flag, departures, effects.sizes);
    effects.causes.push_back({Cause::Kind::factor, std::string(flag.name), size});
  }
  if (has_dates) add_dates(calendar_, stretches, departures, effects);
  const auto is_zero = [](double size) { return size == 0; };
  if (std::all_of(effects.sizes.begin(), effects.sizes.end(), is_zero)) return {};

  const double level = recent_level(values.subspan(first), lag_) + effects.lift;
  for (Cause& cause : effects.causes) {
    cause.value = effects.multiplies ? level * std::expm1(cause.value) : effects.unit * cause.value;
  }
  for (std::size_t i = 0; i < flags.size(); ++i) effects.causes[i].value /= flags[i].largest;
  return effects;
}

}  // namespace emmsp::forecasting
