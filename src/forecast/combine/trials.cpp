#include "forecast/combine/trials.hpp"

#include <algorithm>
#include <cmath>

namespace emmsp::forecasting {

int near_horizon(const Job& job, int n) {
  const ModelSettings& settings = job.settings;
  if (settings.model() != Model::automatic || settings.window() != 0) return settings.horizon();
  const Seasonality seasonality = seasonality_of(job, n);
  int steps = seasonality.year != 0 ? near_weeks_of_days * seasonality.period : usual_near_horizon;
  if (seasonality.is_fine())
    steps = std::clamp(seasonality.period, +usual_near_horizon, +longest_near_horizon);
  steps = std::clamp(n / history_per_near_horizon, 1, steps);
  // Factors are known only as far as the horizon.
  return job.data.factors.empty() ? steps : std::min(steps, settings.horizon());
}

int trial_spacing(const Job& job, int n, int horizon) {
  // On fine data, trials start at the same time of day as the forecast.
  const Seasonality seasonality = seasonality_of(job, n);
  const int unit = seasonality.is_fine() ? seasonality.period : 1;
  const int least = std::clamp(horizon / fewest_trials_in_horizon, 1, +least_trial_spacing);
  return (std::max(horizon / trials_in_horizon, least) + unit - 1) / unit * unit;
}

TrialOrigins::TrialOrigins(const Job& job, const Combination& combination) {
  const int n = combination.origin;
  const int spacing = combination.spacing;
  const Seasonality seasonality = seasonality_of(job, n);
  // A trial that has not seen a whole cycle would favour the members that know of none.
  const int cycle = n >= 2 * seasonality.period ? seasonality.period : 0;
  const int earliest =
      std::max({(n - 1) / history_per_first_trial + 1, fewest_values_in_trial, cycle + 1});
  const bool is_costly = seasonality.is_fine() && combination.horizon > near_horizon(job, n);
  wanted = std::min(is_costly ? most_far_trials : most_member_trials,
                    most_trial_steps / combination.horizon);
  // Like a real forecast, a trial starts after a real value, or after a closure.
  const auto follows_value = [&](int origin) {
    return std::isfinite(job.input.values[job.data.offset + origin - 1]);
  };
  for (int origin = n - spacing; origin >= earliest && count < wanted; origin -= spacing) {
    if (follows_value(origin)) origins[count++] = origin;
  }
  // A season that is about to begin shows only in a trial at the same time of year.
  const int year = seasonality.exact_year;
  const int year_ago = n - (year + spacing / 2) / spacing * spacing;
  if (count > 0 && year_ago < origins[count - 1] && year_ago > year && follows_value(year_ago)) {
    origins[count++] = year_ago;
  }
}

}  // namespace emmsp::forecasting
