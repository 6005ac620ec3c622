#include "forecast/prepare/rhythm.hpp"

#include <algorithm>

#include "calendar/stamp.hpp"

namespace emmsp::forecasting {
namespace {

using calendar::Frequency;

constexpr double days_in_year = 365.25;

/// The bank cannot read enough points to learn a longer cycle well.
constexpr int longest_learnt_period = 360;

Rhythm with_one_period(int period) {
  const int harmonics = std::min(period / 2, period > 100 ? 6 : 16);
  return {period, 0, 0, {{{1.0 * period, harmonics}}}, std::clamp(4 * period, 400, 1600)};
}

Rhythm with_two_periods(int period, int second) {
  if (period > 24) {
    return {period, second, 0, {{{1.0 * period, 6}}}, std::clamp(4 * period, 700, 1600)};
  }
  const Cycles cycles{
      {{1.0 * period, std::min(period / 2, 10)}, {1.0 * second, std::min(second / 2, 6)}}};
  return {period, second, 0, cycles, 700};
}

Rhythm with_week_and_year(int week) {
  return {week, 0, 52 * week, {{{1.0 * week, week / 2}, {days_in_year * week / 7, 6}}}, 1200};
}

/// In points, or 0 unless an hour holds at least a dozen.
int hour_of(Frequency frequency) {
  const bool divides =
      frequency.unit == Frequency::Unit::fixed && calendar::one_hour % frequency.count == 0;
  return divides && calendar::one_hour / frequency.count >= 12
             ? static_cast<int>(
                   std::min<std::int64_t>(calendar::one_hour / frequency.count, 1 << 30))
             : 0;
}

}  // namespace

Rhythm rhythm_of(const Job& job, int n) {
  const Frequency frequency = job.input.frequency;
  const int period = job.recipe.periods()[0];
  const int second = job.recipe.periods()[1];
  const auto calendar_may_choose = [&](int usual) {
    return second == 0 && (period == usual || !job.input.periods);
  };
  if (frequency == Frequency{Frequency::Unit::fixed, calendar::one_week} &&
      calendar_may_choose(52)) {
    return {52, 0, 0, {{{days_in_year / 7, 16}}}};
  }
  if (frequency == Frequency{Frequency::Unit::fixed, calendar::one_day} && calendar_may_choose(7)) {
    return with_week_and_year(7);
  }
  if (frequency.unit == Frequency::Unit::business_days && calendar_may_choose(5)) {
    return with_week_and_year(5);
  }
  if (period == 0) return {};
  if (second == 0) return with_one_period(period);

  Rhythm rhythm = with_two_periods(period, second);
  const int hour = hour_of(frequency);
  if (period <= longest_learnt_period || hour == 0 || hour >= period) return rhythm;
  if (2 * n < 5 * period) return with_one_period(hour);
  rhythm.cycles = {{{1.0 * hour, 6}}};
  return rhythm;
}

}  // namespace emmsp::forecasting
