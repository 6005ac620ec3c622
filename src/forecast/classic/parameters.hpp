// The numbers of the point models: `classic` and the naive ones.
// Each says whether it comes from theory, from a limit, or from a score on the benchmark.
#pragma once

namespace emmsp::forecasting {

/// Theory: the published method's window, in periods, or in horizons where there is none.
inline constexpr int periods_in_classic_window = 6;
/// Limit: columns that agree to this share count as one, as when a factor is another in different
/// units, rounded for export.
inline constexpr double collinear = 1e-8;
/// Score: eight weeks of day-ahead trials hold the 95% level. Fewer than four say too little.
inline constexpr int most_trials = 56;
inline constexpr int fewest_trials = 4;
/// Score: a step's weight is pulled toward the mean one as if by this many trials.
inline constexpr double prior_step_trials = 8;
/// Limit: the least mean error whose reciprocal leaves room for sums.
inline constexpr double least_typical_error = 1e-280;
/// Score: the naive errors are those of this many values and horizons before the origin.
inline constexpr int naive_error_values = 64;
inline constexpr int naive_error_horizons = 8;

}  // namespace emmsp::forecasting
