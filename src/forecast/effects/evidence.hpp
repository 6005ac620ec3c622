// Builds each series' table of regressors, and has the engine reduce it to a Gram matrix.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "engine/regression_engine.hpp"
#include "forecast/base/workers.hpp"
#include "forecast/effects/closures.hpp"
#include "forecast/effects/linear_algebra.hpp"

namespace emmsp::forecasting {

/// All that one series says about its effects: the sums of products of the filter's errors.
struct Evidence {
  /// What to multiply the sums by for the likelihood. It is 0 if there were too few rows.
  [[nodiscard]] double precision() const { return rows > 0 ? independence / noise_variance : 0; }

  MatrixXd gram;       ///< Of the regressors with each other.
  VectorXd side;       ///< Of the regressors with the series.
  double squares = 0;  ///< Of the series with itself.
  double rows = 0;
  double noise_variance = 1;
  double independence = 1;
  double explained = 0;
};

struct RegressionTask {
  const Design* design = nullptr;
  Training training;
  PositionRange range;  ///< Of the basis.
  int known_end = 0;    ///< No factor is read from here on.
  /// The robust weights follow the effects under these. Empty means the first guesses.
  std::span<const EffectPrior> priors{};
  const ZeroCounts* pool_zeros = nullptr;
};

/// One task's series, with what its regression found.
struct SeriesRegression {
  SeriesRegression(const RegressionTask& task, const Calendar& calendar);

  Basis basis;
  Closures closures;
  Response response;
  TableRows rows;
  VectorXf recent_row;  ///< The regressors' means over the filter's memory.
  Evidence evidence;
  std::span<const float> residuals;  ///< By row, in units of the noise.
};

/// The first guess at the variance of each of a design's effects.
VectorXd first_variances(const Design& design);

class Regressions {
 public:
  Regressions(const Calendar& calendar, const Workers& workers)
      : calendar_(calendar), workers_(workers) {}

  [[nodiscard]] const Calendar& calendar() const { return calendar_; }
  [[nodiscard]] const Workers& workers() const { return workers_; }

  /// Calls `visit` with each task's index and result, on any thread. The result lasts until it
  /// returns.
  void run(std::span<const RegressionTask> tasks,
           const std::function<void(std::size_t, SeriesRegression&)>& visit);

 private:
  const Calendar& calendar_;
  const Workers& workers_;
  std::optional<engine::RegressionEngine> engine_;  ///< Made when first needed.
  engine::RegressionBatch batch_;
};

}  // namespace emmsp::forecasting
