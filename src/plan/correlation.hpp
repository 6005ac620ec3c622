// How the errors of several series go together. The model gives each forecast's spread, and a
// simple forecaster's errors over the recent past give the correlation. Its errors are linear in
// the residuals, so those of a total come from the sum of its series' residuals, and no matrix of
// series by series is needed.
#pragma once

#include <span>
#include <vector>

#include "emmsp/results.hpp"
#include "plan/parameters.hpp"

namespace emmsp::plan {

/// The errors of forecasting residuals by their smoothed level.
class LevelErrors {
 public:
  /// `weight` is that of the latest value in the level. Errors add up over series only if all have
  /// the same.
  explicit LevelErrors(std::span<const double> residuals, double weight = level_weight);

  /// The mean absolute error for the mean of `count` steps, after the `first` so many. Squares
  /// would go by a few holidays and promotions, which all series share and no decile depends on.
  [[nodiscard]] double of_run(int first, int count) const;

  /// The mean correlation between two steps of a run, drawn toward `prior` if there are few runs.
  [[nodiscard]] double correlation_within(int count, double prior) const;

 private:
  std::vector<double> sums_{0};  ///< Of the residuals before each point.
  std::vector<double> levels_{0};
};

/// Stands in where the library has measured none: for a total's peak, and for the classic and naive
/// models.
StepCorrelations correlations_of_level(std::span<const double> residuals);

/// The mean correlation between series, from the error of their total, the sum of their own errors,
/// and the sum of the squares of those.
double correlation_between(double of_total, double sum, double squares, bool has_factors = false);

}  // namespace emmsp::plan
