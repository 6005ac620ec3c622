#include "forecast/effects/schedule.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "forecast/effects/parameters.hpp"
#include "forecast/series/parameters.hpp"
#include "forecast/series/shape.hpp"

namespace emmsp::forecasting {
namespace {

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

}  // namespace

std::int64_t steps_waiting(std::int64_t steps, std::int64_t cycle, bool has_factors) {
  const auto share =
      static_cast<std::uint64_t>(std::max<std::int64_t>(steps / history_per_wait, 1));
  const double sub_daily_weeks =
      has_factors ? sub_daily_factor_weeks_waited : sub_daily_weeks_waited;
  const auto longest = std::max<std::int64_t>(
      1, std::llround((cycle > days_in_week ? sub_daily_weeks : weeks_waited) *
                      static_cast<double>(cycle)));
  return steps % std::min(static_cast<std::int64_t>(std::bit_floor(share)), longest);
}

std::vector<int> first_changes(const FactorInput& factor, PositionRange range) {
  std::vector<int> changes;
  for (int t = range.begin + 1; t < range.end && changes.size() < first_factor_changes; ++t) {
    const double before = factor.at(t - 1);
    const double now = factor.at(t);
    if (now != before && !(std::isnan(now) && std::isnan(before))) changes.push_back(t);
  }
  return changes;
}

PositionRange history_before(const Input& input, int end) {
  const auto values = input.values.first(end);
  const auto is_real = [](double value) { return std::isfinite(value); };
  const auto first = static_cast<int>(std::ranges::find_if(values, is_real) - values.begin());
  if (first == end || values[first] != 0) return {first, end};
  const Launch launch(values);
  return {launch.holds_at(end) ? launch.position : first, end};
}

bool is_meter(const Input& input, PositionRange history) {
  const int count = history.end - history.begin;
  return input.factor_count() == 0 && count >= values_for_meter &&
         direction_of(input.values.subspan(history.begin, count)).value != 0;
}

EffectSchedule::EffectSchedule(const Input& input, const Calendar& calendar, int begin, int period)
    : input_(&input), begin_(begin) {
  const TimeScale scale(input);
  cycle_ = scale.week != 0 ? scale.week : period;
  uses_dates_ = scale.week != 0 && calendar.learns_dates;
  uses_holidays_ = scale.uses_holidays(calendar);
  watches_jumps_ = (uses_dates_ || uses_holidays_) && scale.week != 0 && cycle_ <= days_in_week;
  regresses_alone_ =
      input.factor_count() > 0 || uses_holidays_ || (scale.months == 1 && calendar.learns_dates);
  for (std::size_t f = 0; f < input.factor_count(); ++f) {
    has_past_factor_ = has_past_factor_ || input.factor(f).is_past;
    const std::vector<int> own =
        first_changes(input.factor(f), {begin, static_cast<int>(input.values.size())});
    changes_.insert(changes_.end(), own.begin(), own.end());
  }
}

int EffectSchedule::training_end(int origin) const {
  const int end =
      origin - static_cast<int>(steps_waiting(origin - begin_, cycle_, input_->factor_count() > 0));
  const auto is_waiting = [&](int change) { return change + 1 >= end && change < origin; };
  // A past factor is continued from the origin, so each origin has effects of its own.
  if (has_past_factor_ || std::ranges::any_of(changes_, is_waiting)) return origin;
  return watches_jumps_ ? end_of_latest_jump(input_->values.first(origin), end, cycle_) : end;
}

}  // namespace emmsp::forecasting
