#include "bench/search/regressions.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "engine/regression_engine.hpp"

namespace emmsp::bench {

FitTiming time_regressions(int count, const TimingBudget& budget) {
  engine::RegressionBatch batch;
  for (int i = 0; i < count; ++i)
    batch.add(
        {.rows = regression_rows, .regressors = regression_columns - 1, .period = 7, .memory = 42});
  batch.make_room();
  std::minstd_rand random(1);
  std::ranges::generate(batch.cells(0), [&] { return static_cast<float>(random() % 1024) / 1024; });
  for (int i = 0; i < count; ++i) {
    if (i > 0) std::ranges::copy(batch.cells(0), batch.cells(i).begin());
    std::ranges::fill(batch.priors(i), EffectPrior{});
  }

  // The filter is linear. So a last column that is a multiple of the first has a known product with
  // it, and a new multiple for each run shows that the run did its work.
  float multiple = 1;
  const auto prepare = [&] {
    multiple += 1;
    const std::span<float> cells = batch.cells(count - 1);
    for (std::size_t row = 0; row < cells.size(); row += regression_columns)
      cells[row + regression_columns - 1] = multiple * cells[row];
  };
  const auto check = [&] {
    const std::span<const double> gram = batch.gram(count - 1);
    const double noise = batch.fit(count - 1).noise;
    const double squares = noise * noise * batch.fit(count - 1).used_rows;
    constexpr double tolerance = 1e-4;
    return std::abs(gram[regression_columns - 1] / (multiple * squares) - 1) < tolerance;
  };
  engine::RegressionEngine engine;
  const TimedWork work{[&] { engine.run(batch, 0); }, check, prepare};
  return {measure("The regressions", work, budget),
          count * (regression_rows * (regression_columns * (regression_columns + 1) / 2.0))};
}

}  // namespace emmsp::bench
