// The numbers of the effects' filter and its robust weights.
// Each says whether it comes from theory, from a limit, or from a score on the benchmark.
#pragma once

namespace emmsp::fit {

/// Score: the filter's season remembers about twenty cycles.
inline constexpr float least_season_gain = 0.05F;
/// Score: Huber's weights fall for residuals beyond this many deviations.
inline constexpr double huber_deviations = 1.7;
/// Theory: a normal distribution's deviation over its mean absolute value.
inline constexpr double deviation_per_mean_residual = 1.25;
/// Limit: a correlation of 1 between neighbouring residuals would leave no evidence at all.
inline constexpr double most_residual_correlation = 0.97;

}  // namespace emmsp::fit
