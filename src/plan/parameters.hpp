// The numbers behind the intervals of totals and of calendar periods. Each says whether it comes
// from theory, from a limit, or from a score on public hierarchies.
#pragma once

#include <array>

namespace emmsp::plan {

/// Theory: the mean beyond an outer knot lies this much further from the median, for the knots' t.
inline constexpr double tail_reach = 1.44;
/// Limit: the library keeps equal knots a little apart, so one within this share of the range lies
/// on the floor.
inline constexpr double floor_tolerance = 0.02;
/// Limit: however well the terms' errors have cancelled, a sum keeps this share of the variance
/// that independent terms would give it.
inline constexpr double least_variance_share = 0.25;

/// Score: the weight of the latest value in the level whose errors stand in for the model's.
inline constexpr double level_weight = 0.15;
/// Theory: one series chooses among these, from a level that wanders to one that stays.
inline constexpr std::array level_weights{0.4, 0.15, 0.05, 0.015};
/// Limit: those errors come from this many points at least, and at most.
inline constexpr int shortest_window = 96;
inline constexpr int longest_window = 20'000;
/// Limit: the factors are taken out of those points in this many rounds.
inline constexpr int factor_rounds = 3;

/// Score: the correlation within a run of steps before any is seen, and the runs it counts for.
inline constexpr double prior_step_correlation = 0.3;
inline constexpr double prior_step_runs = 2;
inline constexpr int short_run = 4;
/// Theory: the residuals hide the error of the trend that was fitted to them. At its end, that has
/// this many times the variance of their mean.
inline constexpr double trend_error_points = 4;
/// Score: a model's errors are more alike between series than a level's are, since it makes the
/// same assumptions for all. This correlation is added for that.
inline constexpr double shared_model_error = 0.001;
/// Score: so is one of these, over the root of the number of series: the larger where the series
/// share their factors' effects.
inline constexpr double shared_error_of_few = 0.05;
inline constexpr double shared_effect_error = 0.2;

}  // namespace emmsp::plan
