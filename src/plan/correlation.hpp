// How errors go together, between steps and between series. The model gives each forecast's spread,
// and a simple forecaster's errors over the recent past give the correlations. Its errors are
// linear in the residuals, so those of a total come from the sum of its series' residuals, and no
// matrix of series by series is needed.
#pragma once

#include <span>
#include <vector>

#include "calendar/timeline.hpp"
#include "plan/parameters.hpp"

namespace emmsp::plan {

/// How many of the latest points the errors come from.
int error_window(const calendar::Timeline& timeline, int horizon);

/// What is left of `history` without its trend, and without the cycle that explains it best: one of
/// `periods`, the year, or none. A gap repeats the residual before it.
std::vector<double> residuals_of(std::span<const double> history,
                                 const calendar::Timeline& timeline, std::span<const int> periods);

/// The errors of forecasting residuals by their smoothed level.
class LevelErrors {
 public:
  /// `weight` is that of the latest value in the level. Errors add up over series only if all have
  /// the same.
  explicit LevelErrors(std::span<const double> residuals, double weight = level_weight);

  /// With the weight that suits these residuals, for the correlation between their steps.
  static LevelErrors fitted(std::span<const double> residuals);

  /// The root mean square error for the mean of `count` steps, after the `first` so many.
  [[nodiscard]] double of_run(int first, int count) const;

  /// The mean correlation between two steps of such a run, from 0 to just under 1.
  [[nodiscard]] double correlation_within(int first, int count) const;

 private:
  [[nodiscard]] double shrunk_correlation(int first, int count, double prior) const;

  std::vector<double> sums_{0};  ///< Of the residuals before each point.
  std::vector<double> levels_{0};
};

/// The mean correlation between series, from the error of their total, the sum of their own errors,
/// and the sum of the squares of those.
double correlation_between(double of_total, double sum, double squares, bool has_factors = false);

}  // namespace emmsp::plan
