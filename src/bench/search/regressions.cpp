#include "bench/search/regressions.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace emmsp::bench {

RegressionWork::RegressionWork(int count) : last_(count - 1) {
  for (int i = 0; i < count; ++i)
    batch_.add(
        {.rows = regression_rows, .regressors = regression_columns - 1, .period = 7, .memory = 42});
  batch_.make_room();
  std::minstd_rand random(1);
  std::ranges::generate(batch_.cells(0),
                        [&] { return static_cast<float>(random() % 1024) / 1024; });
  for (int i = 0; i < count; ++i) {
    if (i > 0) std::ranges::copy(batch_.cells(0), batch_.cells(i).begin());
    std::ranges::fill(batch_.priors(i), EffectPrior{});
  }
}

/// The filter is linear. So a last column that is a multiple of the first has a known product with
/// it, and a new multiple for each run shows that the run did its work.
void RegressionWork::prepare() {
  multiple_ += 1;
  const std::span<float> cells = batch_.cells(last_);
  for (std::size_t row = 0; row < cells.size(); row += regression_columns)
    cells[row + regression_columns - 1] = multiple_ * cells[row];
}

bool RegressionWork::check() const {
  const RegressionFit& fit = batch_.fit(last_);
  const double squares = fit.noise * fit.noise * fit.used_rows;
  constexpr double tolerance = 1e-4;
  return std::abs(batch_.gram(last_)[regression_columns - 1] / (multiple_ * squares) - 1) <
         tolerance;
}

}  // namespace emmsp::bench
