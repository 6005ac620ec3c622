#include "forecast/effects/causes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/wording.hpp"
#include "forecast/series/factors.hpp"

namespace emmsp::forecasting {
namespace {

/// The mean of the latest open values, for stating an effect that multiplies in the series' units.
/// A holiday may triple a quiet night and halve a busy day. So on sub-daily data, given a position,
/// it is of the values at that time of the week.
double recent_level(const SeriesRegression& series, int position = -1) {
  const Training& training = series.basis.training;
  const int stride = position >= 0 && training.scale.is_sub_daily() ? training.period : 1;
  const int last = training.range.end - 1;
  const double wanted = stride > 1 ? cycles_of_recent_level : training.memory();
  double mean = 0;
  double count = 0;
  for (int t = last - ((last - position) % stride + stride) % stride;
       t >= training.range.begin && count < wanted; t -= stride) {
    const double value = training.input->values[t];
    if (std::isfinite(value) && series.closures.closed_by(t) < 0) mean += (value - mean) / ++count;
  }
  return mean;
}

double in_units(const SeriesRegression& series, double effect, int position = -1) {
  const double size = series.response.size_of(effect);
  return series.response.multiplies() ? recent_level(series, position) * (gain_of(size) - 1)
                                      : series.response.unit() * size;
}

std::string feast_name(int index, int count) {
  if (count < feast_count)
    return std::array{"the week before Easter", "the days of Easter", "the week after Easter"}.at(
        index);
  if (index < year_end_days) {
    const int day = first_year_end_day + index;
    return day <= 31 ? std::to_string(day) + " December" : std::to_string(day - 31) + " January";
  }
  const int after = index - year_end_days - easter_days_before;
  if (after == 0) return "Easter Sunday";
  return count_of(std::abs(after), "day") + (after < 0 ? " before Easter" : " after Easter");
}

/// A holiday is reported with what it shares with the others. The steps beside it are reported
/// where they stand out from the noise.
void add_holidays(const SeriesRegression& series, const SeriesEffects& found,
                  std::vector<Cause>& causes) {
  const Basis& basis = series.basis;
  const Design& design = basis.design;
  const calendar::Holidays& holidays = basis.calendar.holidays;
  const int first = design.first_of(holidays_term);
  const int count = design.size_of(holidays_term);
  const VectorXf effects = found.posterior.effects.segment(first, count).cast<float>();

  std::map<std::pair<int, int>, Cause> by_name_and_side;
  BasisWalk walk(basis, basis.range.begin);
  VectorXf row(design.size());
  for (int t = basis.range.begin; t < basis.range.end; ++t) {
    const DayRange days(design.scale, basis.times[t - basis.range.begin]);
    const int length = days.last - days.first + 1;
    const bool is_holiday = !holidays.between(days.first, days.last).empty();
    const int reach = is_holiday || design.scale.months != 0 ? 0 : length;
    const auto near = holidays.between(days.first - reach, days.last + reach);
    if (near.empty()) continue;
    walk.move_to(t);
    walk.write_row(row.data(), true);
    const double value = series.closures.closed_by(t) == holidays_term
                             ? -recent_level(series, t)
                             : in_units(series, row.segment(first, count).dot(effects), t);
    for (const calendar::Holiday& holiday : near) {
      const int side = holiday.day > days.last ? 1 : (holiday.day < days.first ? 2 : 0);
      Cause& cause = by_name_and_side[{holiday.name, side}];
      if (!cause.positions.empty() && cause.positions.back() == std::size_t{1} * t) continue;
      cause.positions.push_back(t);
      cause.value += (value - cause.value) / static_cast<double>(cause.positions.size());
    }
  }
  const double least = std::abs(in_units(series, std::sqrt(series.evidence.noise_variance))) / 2;
  const std::string step = design.scale.step > calendar::one_day ? "week" : "day";
  const std::array<std::string, 3> sides{"", "the " + step + " before ", "the " + step + " after "};
  for (auto& [key, cause] : by_name_and_side) {
    if (key.second != 0 && std::abs(cause.value) < least) continue;
    cause.kind = Cause::Kind::holiday;
    cause.name = sides[key.second] + holidays.names()[key.first];
    causes.push_back(std::move(cause));
  }
}

/// The pool's feasts, where they stand out from the series' noise.
void add_feasts(const SeriesRegression& series, const SeriesEffects& found,
                std::vector<Cause>& causes) {
  const Basis& basis = series.basis;
  const Design& design = basis.design;
  const int first =
      design.first_of(days_term) + (design.scale.months == 1 ? working_day_counts : 0);
  const int count = design.first_of(holidays_term) - first;
  std::vector<Cause> feasts(count);
  BasisWalk walk(basis, basis.range.begin);
  VectorXf row(design.size());
  for (int t = basis.range.begin; t < basis.range.end; ++t) {
    walk.move_to(t);
    walk.write_row(row.data(), true);
    for (int i = 0; i < count; ++i) {
      if (2 * row[first + i] >= 1) feasts[i].positions.push_back(t);
    }
  }
  for (int i = 0; i < count; ++i) {
    const double effect = found.posterior.effects[first + i];
    if (effect * effect < series.evidence.noise_variance) continue;
    causes.push_back({Cause::Kind::calendar, feast_name(i, count), in_units(series, effect),
                      std::move(feasts[i].positions)});
  }
}

/// Only the words that the series has, or is going to have, are listed.
void add_words(const Basis& basis, std::size_t index, std::vector<Cause>& causes) {
  const FactorInput factor = basis.training.input->factor(index);
  const FactorCoding& coding = basis.design.factors[index];
  std::map<int, double> values;
  for (int t = basis.range.begin; t < basis.range.end; ++t) {
    if (!std::isnan(factor.at(t)))
      values.try_emplace(basis.factors[index].state_at(t), factor.at(t));
  }
  const bool is_usually_empty = !values.contains(0) && coding.fill == Factor::Fill::zero;
  if (is_usually_empty) values[0] = std::numeric_limits<double>::quiet_NaN();
  if (values.size() < 2) {
    causes.push_back(
        {.kind = Cause::Kind::factor, .name = std::string(factor.name), .factor = index});
  }
  for (const auto& [place, value] : values) {
    if (place == values.begin()->first) continue;
    causes.push_back({.kind = Cause::Kind::factor,
                      .name = std::string(factor.name) + '=' + word_of(factor, value),
                      .factor = index,
                      .off = values.begin()->second,
                      .on = value});
  }
}

}  // namespace

std::vector<Cause> list_causes(const SeriesRegression& series, const SeriesEffects& found,
                               const PoolFit* pool) {
  const Basis& basis = series.basis;
  const Design& design = basis.design;
  std::vector<Cause> causes;
  if (design.scale.months == 1 && found.is_supported[days_term]) {
    // The month's first regressor counts in pairs of days.
    causes.push_back({Cause::Kind::calendar, "one more working day in the month",
                      in_units(series, found.posterior.effects[design.first_of(days_term)] / 2)});
  }
  if (design.has_feasts) add_feasts(series, found, causes);
  if (design.has_holidays) add_holidays(series, found, causes);
  for (std::size_t f = 0; f < design.factors.size(); ++f) {
    const FactorCoding& coding = design.factors[f];
    if (coding.kind == FactorCoding::Kind::words && !coding.is_past) {
      add_words(basis, f, causes);
      continue;
    }
    // A discount that has been 0 or 20 is still a quantity to its user.
    const bool is_switch = coding.kind == FactorCoding::Kind::flag &&
                           (coding.on_value == 1 || coding.fill == Factor::Fill::zero);
    causes.push_back({.kind = Cause::Kind::factor,
                      .name = std::string(basis.training.input->factor(f).name),
                      .factor = f,
                      .on = is_switch ? coding.on_value : 0});
  }
  for (const auto& [member, weight] : found.siblings) {
    if (pool == nullptr) break;
    causes.push_back({.kind = Cause::Kind::sibling,
                      .name = std::string(pool->member(member).id),
                      .value = weight,
                      .importance = weight});
  }
  return causes;
}

}  // namespace emmsp::forecasting
