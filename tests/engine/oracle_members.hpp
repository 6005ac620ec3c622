// The structural and recent-value members and the combiner, as their definitions state them.
// Shares no code with the engine.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/ensemble_engine.hpp"

namespace emmsp::oracle {

/// A series after repair, and before it.
struct Repaired {
  std::vector<double> values;
  std::vector<double> readings = values;  ///< NaN in a gap.
  std::vector<std::vector<double>> factors = {};
};

inline constexpr std::array<double, 11> probabilities{0.025, 0.1, 0.2, 0.3, 0.4,  0.5,
                                                      0.6,   0.7, 0.8, 0.9, 0.975};

/// The quantile of Student's t with 4 degrees of freedom.
double student_4(double probability);

/// One step's quantiles at `probabilities`, and its mean.
struct Step {
  std::array<double, 11> quantiles{};
  double mean = 0;
};

/// A member's forecast. It has no steps if the member had nothing to go on.
struct Distribution {
  std::vector<Step> steps;
  double shift_belief = 0;
  int shift_position = 0;
  double to_lower_level = 0;
  double to_higher_level = 0;
};

/// The expected next values under one filter's model, given all of `values`.
std::vector<double> gaussian_mean(const Filter& filter, const Cycles& cycles,
                                  std::span<const double> values, int horizon);

/// Forecast variances are exact, where the engine has them at rungs. Shifts are not reported.
Distribution filter_bank(const Repaired& series, const BankRequest& request,
                         std::span<const Filter> filters);

/// With blocks, `of_blocks` is the forecast of their means.
Distribution phase_quantiles(const Repaired& series, const RecentRequest& request,
                             const Distribution& of_blocks = {});

Distribution random_walk(const Repaired& series, const Target& target);

/// `rows` holds each member's forecast by row. Gives the point forecasts, then each quantile's.
std::vector<double> combine(const Repaired& series, const engine::CombinationPlan& plan,
                            const Combination& task,
                            const std::vector<std::vector<Distribution>>& rows);

}  // namespace emmsp::oracle
