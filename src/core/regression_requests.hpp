// What the effects step asks of the kernels: a robust regression of each series on a table of
// columns. Plain data, valid on any device. docs/effects.md defines the quantities.
#pragma once

#include <cstdint>

namespace emmsp {

/// A table's width is a multiple of this, so that no loop over its columns needs a remainder.
inline constexpr int column_block = 16;
/// With this many columns, a team's scratch still holds 16 rows of errors.
inline constexpr int widest_table = 448;

/// The table is stored row by row. Column 0 is the series, with NaN in its gaps. The regressors
/// come next, and then zeros.
struct RegressionRequest {
  int rows = 0;
  int regressors = 0;
  int period = 1;       ///< Of the filter's season, in rows.
  double memory = 1;    ///< The rows that the filter's level remembers.
  int recent_rows = 1;  ///< The latest rows, over which RegressionFit::explained is measured.

  // Where its share of each array starts.
  std::int64_t first_cell = 0;    ///< `rows` times width().
  std::int64_t first_row = 0;     ///< `rows`.
  std::int64_t first_column = 0;  ///< width(), of which the regressors take the first.
  std::int64_t first_gram = 0;    ///< width() squared.
  std::int64_t first_phase = 0;   ///< `period` times width().

  [[nodiscard]] constexpr int width() const {
    return (regressors + column_block) / column_block * column_block;
  }
};

/// A normal prior for one regressor's effect.
struct EffectPrior {
  double mean = 0;
  double precision = 1;
};

/// What the effects leave of the filter's errors on the series.
struct RegressionFit {
  int used_rows = 0;  ///< Those at which the filter could predict the series.
  double noise = 1;   ///< The deviation of a residual, with outliers weighted down.
  /// Residuals that follow on from each other are worth this share of their number.
  double independence = 1;
  double explained = 0;  ///< The share of the recent absolute errors that the effects remove.
};

/// Noise below this is taken for this, in units in which a series' size is about 1.
inline constexpr double least_noise = 1e-3;
/// A Gram matrix is summed in single precision. Raising its diagonal by this share outweighs the
/// rounding, so that it stays positive definite.
inline constexpr double gram_rounding = 1e-5;

}  // namespace emmsp
