#include "forecast/effects/effects.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "forecast/effects/parameters.hpp"
#include "forecast/effects/training.hpp"

namespace emmsp::forecasting {
namespace {

StepChange change_for(const RegressedEffects& effects, float change) {
  return effects.multiplies ? StepChange{change, 0} : StepChange{1, effects.unit * change};
}

double applied(const StepChange& change, double value) {
  return change.gain * value + change.offset;
}

}  // namespace

bool Effects::hides(int position) const {
  if (regressed.empty()) return false;
  return (!regressed.is_closed.empty() && regressed.is_closed[position]) ||
         (regressed.multiplies && regressed.changes[position] < least_informative_gain);
}

double Effects::without_regressed(int position, double value) const {
  if (regressed.empty() || !std::isfinite(value)) return value;
  if (hides(position)) return std::numeric_limits<double>::quiet_NaN();
  if (value == 0 && regressed.keeps_zeros) return 0;
  const StepChange change = change_for(regressed, regressed.changes[position]);
  const double ordinary = (value - change.offset) / change.gain;
  return std::isfinite(ordinary) ? ordinary : value;
}

double Effects::without(int position, double value) const {
  return dates.without(position, without_regressed(position, value));
}

double Effects::with(int position, double ordinary) const {
  const double dated = applied(dates.at(position), ordinary);
  return regressed.empty() ? dated
                           : applied(change_for(regressed, regressed.changes[position]), dated);
}

StepChange Effects::at(int position, bool is_last) const {
  const StepChange of_dates = dates.at(position);
  if (regressed.empty()) return of_dates;
  const RegressedEffects::Coming& coming = regressed.coming[position - regressed.first_coming];
  StepChange change =
      coming.closed_by >= 0
          ? StepChange{0, 0}
          : change_for(regressed, is_last ? coming.change_if_last : regressed.changes[position]);
  return {change.gain * of_dates.gain,
          applied(change, of_dates.offset),
          of_dates.widening,
          std::abs(regressed.unit) * coming.doubt + change.gain * of_dates.doubt,
          coming.doubt_share * of_dates.gain + change.gain * of_dates.doubt_share,
          coming.mean_gain};
}

void Effects::add_parts(int position, bool is_last, double ordinary, bool is_mean, double* parts,
                        std::size_t pitch) const {
  const double dated = applied(dates.at(position), ordinary);
  if (regressed.empty()) {
    parts[calendar_part * pitch] += dated - ordinary;
    return;
  }
  const std::size_t count = first_factor_part + factors.size();
  const std::size_t place = position - regressed.first_coming;
  const RegressedEffects::Coming& coming = regressed.coming[place];
  const auto sizes =
      std::span(regressed.part_sizes).subspan((2 * place + (is_last ? 1 : 0)) * count, count);
  const StepChange change =
      change_for(regressed, is_last ? coming.change_if_last : regressed.changes[position]);
  const double open = applied(change, dated);
  if (coming.closed_by >= 0) {
    parts[coming.closed_by * pitch] -= ordinary;
    return;
  }

  // Effects that multiply share their joint change in proportion to their logarithms.
  double per_size = regressed.unit;
  double of_dates = dated - ordinary;
  if (regressed.multiplies) {
    const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
    const double gain = gain_of(total);
    const double before = gain > least_informative_gain ? open / gain : dated;
    per_size = total != 0 ? (open - before) / total : before;
    of_dates *= dated != 0 ? before / dated : 1;
  }
  parts[calendar_part * pitch] += of_dates;
  for (std::size_t part = calendar_part; part < count; ++part)
    parts[part * pitch] += per_size * sizes[part];

  // What the mean gains besides goes to the causes that raise it.
  double raising = 0;
  for (const float size : sizes.subspan(holidays_part)) raising += std::max(size, 0.0F);
  for (std::size_t part = holidays_part; is_mean && raising > 0 && part < count; ++part)
    parts[part * pitch] += open * (coming.mean_gain - 1) * std::max(sizes[part], 0.0F) / raising;
}

}  // namespace emmsp::forecasting
