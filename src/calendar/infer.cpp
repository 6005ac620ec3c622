#include "calendar/infer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace emmsp::calendar {
namespace {

using Unit = Frequency::Unit;
using Regularity = Inference::Regularity;

/// The most common value, and the smallest of those that tie.
Stamp most_common(std::vector<Stamp> values) {
  std::sort(values.begin(), values.end());
  Stamp best = 0;
  std::ptrdiff_t best_count = 0;
  for (auto run = values.begin(); run != values.end();) {
    const auto end = std::upper_bound(run, values.end(), *run);
    if (end - run > best_count) best = *run, best_count = end - run;
    run = end;
  }
  return best;
}

/// Steps from all over the series, few enough to sort at no cost.
std::vector<Stamp> some_steps(Stamps stamps) {
  constexpr std::size_t block = 64;  // Neighbours, so that no cycle in the steps is missed.
  const std::size_t stride = std::max(block, stamps.size() / block);
  std::vector<Stamp> steps;
  for (std::size_t start = 1; start < stamps.size(); start += stride) {
    for (std::size_t i = start; i < std::min(start + block, stamps.size()); ++i) {
      steps.push_back(stamps[i] - stamps[i - 1]);
    }
  }
  return steps;
}

/// The position of the first stamp that is not a multiple of `step` after the one before it.
std::size_t first_off_step(Stamps stamps, Stamp step) {
  std::size_t i = 1;
  for (; i < stamps.size(); ++i) {
    const Stamp difference = stamps[i] - stamps[i - 1];
    if (difference != step && difference % step != 0) break;
  }
  return i;
}

bool share_time_of_day(Stamps stamps) { return first_off_step(stamps, one_day) == stamps.size(); }

/// A step as a frequency; months of different lengths give the same one.
Frequency step_frequency(Stamp step) {
  if (step < 28 * one_day) return {Unit::fixed, step};
  const Stamp months = round_nearest(step, mean_month);
  if (std::abs(step - months) > 3 * one_day) return {Unit::fixed, step};
  return {Unit::months, months / mean_month};
}

/// Stamps with their months and days, which cost too much to work out more than once.
struct MonthlyStamps {
  explicit MonthlyStamps(Stamps all) : stamps(all), months(all.size()), days(all.size()) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      const Date date = date_of(all[i]);
      months[i] = month_number(date);
      days[i] = date.day;
    }
  }

  Stamps stamps;
  std::vector<std::int64_t> months;
  std::vector<std::int64_t> days;
};

/// A grid with a step of `count` months whose days are at most `slack` from the stamps.
std::optional<TimeGrid> fit_months(const MonthlyStamps& monthly, std::int64_t count, Stamp slack) {
  const Stamps stamps = monthly.stamps;
  const std::vector<std::int64_t>&months = monthly.months, &days = monthly.days;
  const auto is_off = [&](std::int64_t a, std::int64_t b) {
    return a == b || (b - a != count && (b - a) % count != 0);
  };
  if (std::adjacent_find(months.begin(), months.end(), is_off) != months.end()) return std::nullopt;
  // Inexact days that avoid weekends are the first or last trading days.
  const bool trading = slack > 0 && std::none_of(stamps.begin(), stamps.end(), is_weekend);
  const auto usual =
      static_cast<int>(slack > 0 ? most_common(days) : *std::max_element(days.begin(), days.end()));
  for (const DayOfMonth rule :
       {DayOfMonth{31, trading}, {1, trading}, {usual, false}, {31, true}, {1, true}}) {
    std::size_t i = 0;
    while (i < stamps.size() && std::abs(day_in_month(months[i], rule) +
                                         time_of_day(stamps.front()) - stamps[i]) <= slack)
      ++i;
    if (i == stamps.size()) return TimeGrid{{Unit::months, count}, stamps.front(), rule};
  }
  return std::nullopt;
}

constexpr Stamp holiday_slack = 4 * one_day;

bool skips_weekends(Stamps stamps) {
  const TimeGrid weekdays{{Unit::business_days, 1}, stamps.front(), {}};
  const std::int64_t weekend_days =
      (stamps.back() - stamps.front()) / one_day - weekdays.index_of(stamps.back());
  // Some exchanges open on a rare Saturday.
  return weekend_days >= 2 &&
         50 * std::count_if(stamps.begin(), stamps.end(), is_weekend) <= std::ssize(stamps);
}

/// Looks for long runs of two different steps. Random gaps do not make such a run.
std::optional<Inference> find_change(Stamps stamps) {
  const std::size_t long_run = std::clamp<std::size_t>(stamps.size() / 6, 4, 12);
  std::optional<Frequency> settled;
  Frequency current;
  std::size_t start = 0;
  for (std::size_t i = 1; i < stamps.size(); ++i) {
    const Frequency step = step_frequency(stamps[i] - stamps[i - 1]);
    if (step != current) current = step, start = i;
    // Gaps cannot explain finer steps, so a few of those are enough.
    const bool finer = settled && (settled->unit == step.unit
                                       ? step.count < settled->count
                                       : step.unit == Unit::fixed && step.count <= one_week);
    if (i - start + 1 < (finer ? 3 : long_run) || settled == step) continue;
    if (settled) return Inference{Regularity::changes, {*settled, stamps.front(), {}}, start, step};
    settled = step;
  }
  return std::nullopt;
}

std::optional<TimeGrid> infer_months(Stamps stamps, Stamp slack) {
  if (median_step(stamps) < 25 * one_day) return std::nullopt;
  const MonthlyStamps monthly(stamps);
  const std::vector<Stamp> steps = some_steps(monthly.months);
  for (const Stamp months : {most_common(steps), *std::min_element(steps.begin(), steps.end())}) {
    if (months == 0) continue;
    if (auto grid = fit_months(monthly, months, slack)) return grid;
  }
  return std::nullopt;
}

/// Half months or 4-4-5 periods. Any few stamps would fit one of their many calendars.
std::optional<TimeGrid> infer_periods(Stamps stamps) {
  const Stamp days = median_step(stamps) / one_day;
  if (stamps.size() < 6 || days < 12 || days > 35 || !share_time_of_day(stamps))
    return std::nullopt;
  const auto grid = fit_grid(stamps, {days < 28 ? Unit::half_months : Unit::week_periods, 1});
  return grid && coverage(*grid, stamps) > 0.5 ? grid : std::nullopt;
}

/// The usual step, or in a series with many gaps a smaller one that is common too.
Stamp infer_step(Stamps stamps) {
  const std::vector<Stamp> steps = some_steps(stamps);
  const Stamp usual = most_common(steps);
  const Stamp smallest = *std::min_element(steps.begin(), steps.end());
  const bool common = 8 * std::count(steps.begin(), steps.end(), smallest) >= std::ssize(steps);
  const bool plausible = common || (smallest == one_day && usual != one_week);
  return plausible && first_off_step(stamps, smallest) == stamps.size() ? smallest : usual;
}

}  // namespace

Stamp median_step(Stamps stamps) {
  std::vector<Stamp> steps = some_steps(stamps);
  const auto middle = steps.begin() + (std::ssize(steps) - 1) / 2;
  std::nth_element(steps.begin(), middle, steps.end());
  return *middle;
}

Inference infer_grid(Stamps stamps) {
  const auto regular = [](const TimeGrid& grid) {
    return Inference{Regularity::regular, grid, 0, {}};
  };
  if (const auto change = find_change(stamps)) return *change;
  if (const auto grid = infer_months(stamps, 0)) return regular(*grid);
  const Stamp step = infer_step(stamps);
  const TimeGrid fixed{{Unit::fixed, step}, stamps.front(), {}};
  const std::size_t off = first_off_step(stamps, step);
  if (off < stamps.size()) {
    auto grid = infer_periods(stamps);
    if (!grid) grid = infer_months(stamps, holiday_slack);
    return grid ? regular(*grid) : Inference{Regularity::irregular, fixed, off, {}};
  }
  if (step != one_day || !skips_weekends(stamps)) return regular(fixed);
  return regular({{Unit::business_days, 1}, stamps.front(), {}});
}

std::optional<TimeGrid> common_grid(std::vector<Stamp> stamps) {
  std::sort(stamps.begin(), stamps.end());
  stamps.erase(std::unique(stamps.begin(), stamps.end()), stamps.end());
  if (stamps.size() < 2) return std::nullopt;
  const Inference inference = infer_grid(stamps);
  if (inference.regularity != Regularity::regular) return std::nullopt;
  return inference.grid;
}

std::optional<TimeGrid> fit_grid(Stamps stamps, Frequency frequency) {
  if (frequency.has_own_calendar()) {
    const SharedCalendar periods =
        frequency.unit == Unit::half_months ? fit_half_months(stamps) : fit_week_periods(stamps);
    if (!periods) return std::nullopt;
    return TimeGrid{frequency, stamps.front(), {}, nullptr, periods};
  }
  if (frequency.unit == Unit::months) {
    const MonthlyStamps monthly(stamps);
    const auto exact = fit_months(monthly, frequency.count, 0);
    return exact ? exact : fit_months(monthly, frequency.count, holiday_slack);
  }
  const bool fits =
      frequency.unit == Unit::business_days
          ? share_time_of_day(stamps) && std::none_of(stamps.begin(), stamps.end(), is_weekend)
          : first_off_step(stamps, frequency.count) == stamps.size();
  if (!fits) return std::nullopt;
  return TimeGrid{frequency, stamps.front(), {}};
}

double coverage(const TimeGrid& grid, Stamps stamps) {
  const std::int64_t points = grid.index_of(stamps.back()) - grid.index_of(stamps.front()) + 1;
  return static_cast<double>(stamps.size()) / static_cast<double>(points);
}

Binning bin_stamps(Stamps stamps, Frequency frequency) {
  const Stamp first_day = round_down(stamps.front(), one_day);
  if (frequency.unit == Unit::business_days) return {{frequency, first_day, {}}, 0};
  if (frequency.unit == Unit::half_months)
    return {{frequency, first_day, {}, nullptr, calendar_halves()}, 0};
  if (frequency.unit == Unit::months) {
    const Date date = date_of(first_day);
    const int month = 1 + static_cast<int>(round_down(date.month - 1, frequency.count));
    return {{frequency, midnight({date.year, month, 1}).value_or(first_day), {}}, 0};
  }
  const Stamp step = frequency.count;
  Stamp origin = step % one_week == 0 ? start_of_week(first_day) : first_day;
  if (step == one_day || stamps.size() < 2 || 4 * median_step(stamps) < 3 * step) {
    return {{frequency, origin, {}}, 0};
  }
  const Stamp unit = step % one_day == 0 ? one_day : std::max<Stamp>(step / 4, 1);
  std::vector<Stamp> phases;
  for (const Stamp stamp : stamps) {
    const Stamp since = stamp - origin;
    phases.push_back((unit == one_day ? round_down(since, unit) : round_nearest(since, unit)) %
                     step);
  }
  // Finer rows among them are averaged over the step that they start in.
  const bool finer_rows = find_change(stamps).has_value();
  return {{frequency, origin + most_common(phases), {}}, finer_rows ? 0 : step / 2};
}

Frequency round_frequency(Stamps stamps) {
  constexpr std::array<Stamp, 26> round_steps{one_millisecond,
                                              10 * one_millisecond,
                                              100 * one_millisecond,
                                              one_second,
                                              5 * one_second,
                                              10 * one_second,
                                              30 * one_second,
                                              one_minute,
                                              2 * one_minute,
                                              5 * one_minute,
                                              10 * one_minute,
                                              15 * one_minute,
                                              30 * one_minute,
                                              one_hour,
                                              2 * one_hour,
                                              3 * one_hour,
                                              4 * one_hour,
                                              6 * one_hour,
                                              8 * one_hour,
                                              12 * one_hour,
                                              one_day,
                                              one_week,
                                              2 * one_week,
                                              mean_month,
                                              3 * mean_month,
                                              12 * mean_month};
  const auto step = static_cast<double>(median_step(stamps));
  const auto distance = [&](Stamp round) {
    return std::abs(std::log(static_cast<double>(round) / step));
  };
  return step_frequency(
      *std::min_element(round_steps.begin(), round_steps.end(),
                        [&](Stamp a, Stamp b) { return distance(a) < distance(b); }));
}

}  // namespace emmsp::calendar
