#include "forecast/effects/basis.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <numbers>
#include <utility>

#include "forecast/dates/date_rules.hpp"
#include "forecast/series/parameters.hpp"

namespace emmsp::forecasting {
namespace {

/// Each harmonic follows from the one before by a rotation.
void write_waves(double turn, std::span<float> waves) {
  const double cosine = std::cos(2 * std::numbers::pi * turn);
  const double sine = std::sin(2 * std::numbers::pi * turn);
  double x = cosine;
  double y = sine;
  for (std::size_t i = 0; i < waves.size(); i += 2) {
    waves[i] = static_cast<float>(x);
    waves[i + 1] = static_cast<float>(y);
    y = std::exchange(x, x * cosine - y * sine) * sine + y * cosine;
  }
}

/// Leap years keep the numbers of other years, so that a date always has the same waves.
double turn_of_year(calendar::Date date, int months_in_step) {
  if (months_in_step != 0) {
    const int first_month = (date.month - 1) / months_in_step * months_in_step;
    return first_month / 12.0;
  }
  constexpr std::array days_before{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
  return (days_before[date.month - 1] + date.day) / 365.0;
}

std::size_t calendar_size(const Design& design) {
  return design.first_of(first_factor_term) - design.first_of(cycle_term);
}

}  // namespace

Basis::Basis(const Design& its_design, const Calendar& its_calendar, const Training& its_training,
             PositionRange its_range, int known_end)
    : design(its_design), calendar(its_calendar), training(its_training), range(its_range) {
  if (training.scale.has_times()) times = training.input->times(range.begin, range.end);
  factors.reserve(design.factors.size());
  for (std::size_t f = 0; f < design.factors.size(); ++f)
    factors.emplace_back(design.factors[f], training, f, range, known_end);
}

BasisWalk::BasisWalk(const Basis& basis, int first)
    : basis_(basis),
      memory_(basis.training.memory()),
      position_(first),
      day_(std::numeric_limits<int>::min()) {
  for (std::size_t i = 0; i < drift_ages.size(); ++i)
    drift_units_[i] = drift_size / std::sqrt(drift_ages[i] - (i == 0 ? 0 : drift_ages[i - 1]));
  constexpr std::size_t quarter_hours = 96;
  if (basis.training.scale.is_sub_daily()) hours_.resize(quarter_hours);
  step_.factors.resize(basis.factors.size());
  for (std::size_t f = 0; f < basis.factors.size(); ++f) {
    step_.factors[f].smoothed = basis.factors[f].at(first);
    step_.factors[f].smoothed_days.fill(basis.factors[f].at(first));
  }
}

void BasisWalk::smooth_factors(int position) {
  const TimeScale& scale = basis_.training.scale;
  const auto rate_for = [](double span) {
    return static_cast<float>(2 / (1 + std::max(span, 1.0)));
  };
  const std::array rates{rate_for(smoothing_days[0] * scale.day),
                         rate_for(smoothing_days[1] * scale.day)};
  for (std::size_t f = 0; f < basis_.factors.size(); ++f) {
    const CodedFactor& factor = basis_.factors[f];
    StepState::OfFactor& state = step_.factors[f];
    // A distance that decays for ever would end among the slow subnormal numbers.
    const auto follow = [](float& smoothed, float value, float rate) {
      constexpr float negligible = 1e-6F;
      smoothed =
          std::abs(value - smoothed) < negligible ? value : smoothed + rate * (value - smoothed);
    };
    for (int t = position_ + 1; t <= position; ++t) {
      follow(state.smoothed, factor.at(t), rate_for(smoothing_steps));
      for (std::size_t i = 0; scale.is_sub_daily() && i < rates.size(); ++i)
        follow(state.smoothed_days[i], factor.at(t), rates[i]);
    }
    const int lags = basis_.design.factors[f].is_past ? past_factor_lags : 1;
    for (int lag = 0; lag <= lags; ++lag) state.values[lag] = factor.at(position - lag);
  }
}

/// A random walk's step has a variance in proportion to its length.
void BasisWalk::find_drifts(int position) {
  const double age = (basis_.training.range.end - position) / memory_;
  double start = 0;
  for (std::size_t i = 0; i < drift_ages.size(); start = drift_ages[i++])
    step_.drifts[i] =
        static_cast<float>(drift_units_[i] * (std::clamp(age, start, drift_ages[i]) - start));
}

void BasisWalk::move_to(int position, bool needs_holidays) {
  if (!basis_.factors.empty()) {
    smooth_factors(position);
    find_drifts(position);
  }
  position_ = position;
  const Training& training = basis_.training;
  const double year = training.scale.has_times() ? days_in_year * training.scale.day : days_in_year;
  step_.trend = static_cast<float>((position - training.range.end) / year);
  if (basis_.times.empty()) return;

  const calendar::Stamp time = basis_.times[position - basis_.range.begin];
  const auto day = static_cast<int>(calendar::floor_div(time, calendar::one_day));
  if (training.scale.is_daily()) {
    step_.phases.fill(-1.0F / days_in_week);
    step_.phases[calendar::weekday(time)] += 1;
  }
  const std::vector<calendar::Stamp>& shared = basis_.design.shared_times;
  while (next_shared_ < shared.size() && shared[next_shared_] < time) ++next_shared_;
  const bool is_shared =
      !needs_holidays && next_shared_ < shared.size() && shared[next_shared_] == time;
  shared_row_ =
      is_shared ? &basis_.design.shared_rows[next_shared_ * calendar_size(basis_.design)] : nullptr;
  if (!is_shared && std::exchange(day_, day) != day) find_day(time);
  if (!training.scale.is_sub_daily()) return;
  // The same few times come every day.
  const calendar::Stamp time_of_day = calendar::time_of_day(time);
  HourWaves& known = hours_[time_of_day / training.scale.step % hours_.size()];
  if (std::exchange(known.time_of_day, time_of_day) != time_of_day)
    write_waves(static_cast<double>(time_of_day) / calendar::one_day, known.waves);
  step_.hour = known.waves;
  std::copy_n(step_.hour.begin(), 4, step_.phases.begin());
}

void BasisWalk::find_day(calendar::Stamp time) {
  const Design& design = basis_.design;
  const calendar::Holidays& holidays = basis_.calendar.holidays;
  const calendar::Date date = calendar::date_of(time);
  write_waves(turn_of_year(date, design.scale.months),
              std::span(step_.year).first(std::size_t{2} * std::max(design.harmonics, 1)));
  if (design.weeks > 0) {
    const double years = (day_ - design.last_day) / days_in_year;
    const double days_into_year = (years - std::floor(years)) * days_in_year;
    step_.week = static_cast<int>(std::lround(days_into_year / days_in_week)) % design.weeks;
  }
  if (design.scale.is_sub_daily()) {
    step_.phases[4] = (holidays.is_weekend(day_) ? 1.0F : 0.0F) - 2.0F / days_in_week;
  } else if (design.scale.is_daily()) {
    write_waves((date.day - 1.0) / calendar::days_in_month(date.year, date.month), step_.month);
  }
  const DayRange days(design.scale, time);
  if (design.scale.months == 1) find_working_days(days);
  if (design.has_feasts) find_feasts(date, days);
  if (design.has_holidays) step_.holidays.find(holidays, design.holidays, days);
}

void BasisWalk::find_feasts(calendar::Date date, DayRange days) {
  step_.feasts = {};
  const std::span<float> of_easter = std::span(step_.feasts).subspan(year_end_days);
  const int first = easter_sunday(date.year) - easter_days_before;
  if (days.first == days.last) {
    const int of_year_end = (date.month == 1 ? 31 : 0) + date.day - first_year_end_day;
    if ((date.month == 12 || date.month == 1) && of_year_end >= 0 && of_year_end < year_end_days)
      step_.feasts[of_year_end] = 1;
    if (days.first >= first && days.first < first + easter_days) of_easter[days.first - first] = 1;
    return;
  }
  const std::array edges{first - days_in_week, first, first + easter_days,
                         first + easter_days + days_in_week};
  for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
    const int common = std::min(edges[i + 1], days.last + 1) - std::max(edges[i], days.first);
    of_easter[i] =
        static_cast<float>(std::max(common, 0)) / static_cast<float>(edges[i + 1] - edges[i]);
  }
}

/// Every month has four whole weeks, so only the days after those make it differ from others. Shops
/// are busiest on the weekend's first day and its eve.
void BasisWalk::find_working_days(DayRange days) {
  const calendar::Holidays& holidays = basis_.calendar.holidays;
  constexpr float two_days = 2.0F / days_in_week;
  float working = 0;
  float busiest = 0;
  for (int day = days.first + 4 * days_in_week; day <= days.last; ++day) {
    working += two_days - (holidays.is_weekend(day) ? 1.0F : 0.0F);
    busiest += (holidays.is_weekend(day + 1) ? 1.0F : 0.0F) - two_days;
  }
  const auto length = static_cast<float>(days.last - days.first + 1 - days_in_year / 12);
  step_.working_days = {working / 2, busiest / 2, length * (1 - two_days) / 2};
}

void BasisWalk::write_row(float* row, bool is_last) {
  for (std::size_t f = 0; f < basis_.factors.size(); ++f) {
    StepState::OfFactor& state = step_.factors[f];
    // An event is taken to go on only if it has lasted two steps already.
    const bool goes_on = basis_.design.factors[f].kind == FactorCoding::Kind::quantity ||
                         state.values[0] == state.values[1];
    state.next = !is_last ? basis_.factors[f].at(position_ + 1) : (goes_on ? state.values[0] : 0);
  }
  const Design& design = basis_.design;
  if (shared_row_ == nullptr) return design.write_row(step_, row);
  row[design.first_of(trend_term)] = step_.trend;
  std::copy_n(shared_row_, calendar_size(design), row + design.first_of(cycle_term));
  design.write_factors(step_, row);
}

void share_calendar(Design& design, const Calendar& calendar, const Training& training) {
  // The rows of finer data would take more memory than they save time.
  if (!design.scale.has_times() || design.scale.is_sub_daily() || calendar_size(design) == 0)
    return;
  const Basis basis(design, calendar, training, training.range, training.range.end);
  BasisWalk walk(basis, training.range.begin);
  std::vector<float> row(design.size());
  for (int t = training.range.begin; t < training.range.end; ++t) {
    walk.move_to(t);
    walk.write_row(row.data(), true);
    std::copy_n(&row[design.first_of(cycle_term)], calendar_size(design),
                std::back_inserter(design.shared_rows));
  }
  design.shared_times = basis.times;
}

}  // namespace emmsp::forecasting
