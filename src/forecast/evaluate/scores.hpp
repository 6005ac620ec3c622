// A backtest's error measures. They compare with the caller's own values, never with repaired or
// filled ones, and add up origin by origin, so that threads and batches leave no trace in them.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "emmsp/results.hpp"
#include "forecast/prepare/runs.hpp"

namespace emmsp::forecasting {

inline constexpr int deciles = 9;

/// Sums over the real values of one or more forecasts. Errors are in units of 1 / scale.
struct ScoreSums {
  double count = 0;
  double absolute = 0;
  double squared = 0;
  double relative = 0;
  double excess = 0;     ///< Of the forecasts over the actual values.
  double magnitude = 0;  ///< Of the actual values.
  double pinball = 0;

  ScoreSums() = default;
  ScoreSums(std::span<const double> actual, std::span<const double> forecast, double scale);
  /// `quantiles` holds one decile after another.
  void add_deciles(std::span<const double> actual, std::span<const double> quantiles, double scale);
  ScoreSums& operator+=(const ScoreSums& other);

  /// NaN if nothing was counted.
  [[nodiscard]] double mae(double scale) const;
};

/// Writes, for each level, how many actual values lie within its bounds.
void count_covered(const Prediction& prediction, std::span<int> covered);

/// Scores one model on one series.
class Scorer {
 public:
  /// `origins` are the backtest's, and `period` is 1 if there is none.
  Scorer(std::span<const double> values, std::span<const int> origins, int period, const Runs& runs,
         std::size_t levels, bool has_breakdown);

  [[nodiscard]] double scale() const { return scale_; }

  /// Takes the origins in order.
  void add(const Prediction& prediction, const ScoreSums& error_sums, std::span<const int> covered);
  void skip();  ///< For an origin that has no forecast.

  [[nodiscard]] Score score(Model model) const;

 private:
  double scale_;
  double naive_mae_;
  std::size_t origins_;
  std::size_t added_ = 0;
  std::size_t skipped_ = 0;
  ScoreSums total_;
  std::vector<double> covered_;
  std::vector<ScoreSums> by_step_;
  std::vector<ScoreSums> by_stretch_;
};

/// The first origin of each stretch of Score::mae_by_stretch.
std::vector<std::size_t> stretch_starts(std::span<const int> origins);

}  // namespace emmsp::forecasting
