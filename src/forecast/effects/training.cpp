#include "forecast/effects/training.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "forecast/dates/stretches.hpp"
#include "forecast/effects/parameters.hpp"

namespace emmsp::forecasting {

TimeScale::TimeScale(const Input& input) : week(points_in_week(input)) {
  using Unit = calendar::Frequency::Unit;
  const calendar::Frequency frequency = input.frequency;
  if (!input.has_times() || (frequency.unit == Unit::none && week == 0)) return;
  step = frequency.unit == Unit::none ? calendar::one_week / week : usual_length(frequency);
  if (frequency.unit == Unit::business_days || (week > 3 && week <= days_in_week))
    step = calendar::one_day;
  if (frequency.unit == Unit::months) months = static_cast<int>(frequency.count);
  day = week != 0 ? 1.0 * week / days_in_week : 1.0 * calendar::one_day / static_cast<double>(step);
}

double TimeScale::steps_in_year() const {
  return has_times() ? 12.0 * calendar::mean_month / static_cast<double>(step) : 0;
}

double Training::memory() const {
  if (scale.is_sub_daily())
    return (input->factor_count() > 0 ? sub_daily_memory_days : plain_sub_daily_memory_days) *
           scale.day;
  if (scale.is_daily()) return daily_memory_days * scale.day;
  return scale.months > 1 ? memory_steps / 2.0 : memory_steps;
}

Training::Training(const Input& series, PositionRange history, int own_period,
                   const Calendar& calendar)
    : input(&series), scale(series), range(history) {
  const double years = calendar.has_holidays ? years_for_holidays : years_for_effects;
  const double wanted = scale.has_times()
                            ? std::max(years * days_in_year * scale.day, 1.0 * points_for_effects)
                            : most_table_rows;
  range.begin = static_cast<int>(std::max<double>(range.begin, range.end - wanted));
  // Years that the table of holidays lacks would seem to have had none.
  const auto is_listed = [&](int position) {
    return calendar.holidays.covers(
        static_cast<int>(calendar::floor_div(series.time_at(position), calendar::one_day)));
  };
  if (scale.uses_holidays(calendar) && is_listed(range.end - 1)) {
    while (!is_listed(range.begin)) ++range.begin;
  }

  // In weeks and months the year is among the regressors, so the filter needs no season.
  const bool has_own_cycle = !scale.has_times() || (scale.is_sub_daily() && scale.week == 0);
  const int day =
      scale.is_sub_daily() && scale.week % days_in_week == 0 ? scale.week / days_in_week : 0;
  for (const int cycle : {day, has_own_cycle ? own_period : scale.week}) {
    if (cycle > 1 && cycles_for_filter * cycle <= range.end - range.begin) period = cycle;
  }
}

bool Training::has_seen_year() const {
  const auto values = input->values.first(range.end).subspan(range.begin);
  const auto count = std::ranges::count_if(values, [](double one) { return std::isfinite(one); });
  return scale.has_times() &&
         static_cast<double>(count) + 0.5 >= years_for_cycle * days_in_year * scale.day;
}

TableRows::TableRows(const Training& training, int width) {
  const int points = training.range.end - training.range.begin;
  const int most = std::min(most_table_rows, most_table_cells / width);
  // The stride divides the day, so the rows keep the filter's phases.
  const int cycle = training.period == training.scale.week && training.period % days_in_week == 0
                        ? training.period / days_in_week
                        : training.period;
  const int widest =
      training.scale.is_sub_daily() ? static_cast<int>(training.scale.day / fewest_rows_in_day) : 1;
  for (int wider = 2; wider <= widest && points / stride > std::min(most, +usual_table_rows);
       ++wider) {
    if (cycle == 1 || cycle % wider == 0) stride = wider;
  }
  count = std::min((points + stride - 1) / stride, most);
  first = training.range.end - 1 - (count - 1) * stride;
  period = std::max(training.period / stride, 1);
  if (cycles_for_filter * period > count) period = 1;
}

Response::Response(std::span<const double> values, const TimeScale& scale) {
  double largest = 0;
  double count = 0;
  double negatives = 0;
  double zeros = 0;
  double sign = 0;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    largest = std::max(largest, std::abs(value));
    count += 1;
    negatives += value < 0 ? 1 : 0;
    zeros += value == 0 ? 1 : 0;
    if (sign == 0 && value != 0) sign = std::copysign(1.0, value);
  }
  if (largest == 0) return;
  const double positives = count - zeros - negatives;
  if (positives != negatives) sign = positives > negatives ? 1 : -1;
  const double against = std::min(positives, negatives);
  multiplies_ = scale.is_sub_daily() ? against + zeros < most_sub_daily_zero_share * count
                                     : against < most_negative_share * count;
  // Sums are taken in units of the largest value, so that they cannot overflow.
  const auto mean_of = [&](const auto& term) {
    double sum = 0;
    for (const double value : values)
      sum += std::isfinite(value) ? term(sign * value / largest) : 0;
    return sum / count;
  };
  if (multiplies_) {
    lift_ = least_lift + lift_per_zero_share * zeros / count;
    unit_ = sign * largest * mean_of([](double value) { return std::max(value, 0.0); });
    return;
  }
  const double mean = mean_of([](double value) { return value; });
  const double variance = mean_of([&](double value) { return (value - mean) * (value - mean); });
  unit_ = sign * std::min(deviations_in_unit * std::sqrt(variance) * largest,
                          std::numeric_limits<double>::max());
  centre_ = unit_ != 0 ? sign * mean * largest / unit_ : 0;
}

float Response::of(double value) const {
  if (!std::isfinite(value) || is_degenerate()) return std::numeric_limits<float>::quiet_NaN();
  return static_cast<float>(multiplies_ ? std::log(std::max(value / unit_, 0.0) + lift_)
                                        : value / unit_ - centre_);
}

double gain_of(double size) {
  const double held = std::min(size / (1 + least_lift), largest_log_gain);
  return std::max(1 + (1 + least_lift) * std::expm1(held), 0.0);
}

}  // namespace emmsp::forecasting
