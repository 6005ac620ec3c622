// The effects' regression against an oracle, on shapes that meet every edge of its tiles.
#include <algorithm>
#include <cmath>
#include <random>

#include "engine/oracle_regression.hpp"
#include "engine/regression_engine.hpp"
#include "support/catch.hpp"

namespace emmsp {
namespace {

/// Wandering regressors, of which a few act. The series has a cycle, gaps and outliers.
oracle::RegressionProblem regression_problem(int rows, int regressors, int period, unsigned seed) {
  std::mt19937 random(seed);
  const auto draw = [&] { return static_cast<float>(random() % 2001) / 1024 - 1; };
  oracle::RegressionProblem problem{{std::vector<double>(rows)}, {}, period, 9, (rows + 1) / 2};
  for (int column = 0; column < regressors; ++column) {
    std::vector<double>& values = problem.columns.emplace_back(rows);
    for (int t = 0; t < rows; ++t) {
      values[t] = static_cast<float>((t > 0 ? values[t - 1] / 2 : 0) + draw());
      problem.columns[0][t] += column % 5 == 0 ? 0.1 * values[t] : 0;
    }
    problem.priors.push_back({0.02 * draw(), 100.0 + column});
  }
  for (int t = 0; t < rows; ++t) {
    double& value = problem.columns[0][t];
    value = static_cast<float>(value + 0.3 * draw() + 0.1 * (t % period) + (t % 31 == 20 ? 4 : 0));
    if (t % 23 == 5) value = NAN;
  }
  return problem;
}

engine::RegressionBatch batch_of(std::span<const oracle::RegressionProblem> problems) {
  engine::RegressionBatch batch;
  for (const oracle::RegressionProblem& problem : problems) {
    batch.add({static_cast<int>(problem.columns[0].size()), static_cast<int>(problem.priors.size()),
               problem.period, problem.memory, problem.recent_rows});
  }
  batch.make_room();
  for (std::size_t i = 0; i < problems.size(); ++i) {
    const std::size_t width = batch.requests()[i].width();
    const auto& columns = problems[i].columns;
    const std::span<float> cells = batch.cells(i);
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      const std::size_t column = cell % width;
      cells[cell] = column < columns.size() ? static_cast<float>(columns[column][cell / width]) : 0;
    }
    std::ranges::copy(problems[i].priors, batch.priors(i).begin());
  }
  return batch;
}

void check_regression(const engine::RegressionBatch& batch, std::size_t index,
                      const oracle::RegressionAnswer& expected) {
  const RegressionFit& fit = batch.fit(index);
  CHECK(fit.used_rows == expected.fit.used_rows);
  CHECK(fit.noise == Approx(expected.fit.noise).epsilon(1e-3));
  CHECK(fit.independence == Approx(expected.fit.independence).margin(1e-3));
  CHECK(fit.explained == Approx(expected.fit.explained).margin(1e-3));
  double worst = 0;
  const auto compare = [&](double found, double wanted, double scale) {
    worst = std::isnan(found) ? HUGE_VAL : std::max(worst, std::abs(found - wanted) / scale);
  };
  const std::size_t width = batch.requests()[index].width();
  for (std::size_t i = 0; i < expected.gram.size(); ++i) {
    for (std::size_t j = i; j < expected.gram.size(); ++j) {
      compare(batch.gram(index)[i * width + j], expected.gram[i][j],
              std::sqrt(expected.gram[i][i] * expected.gram[j][j]) + 1e-9);
    }
  }
  for (std::size_t t = 0; t < expected.residuals.size(); ++t)
    compare(batch.residuals(index)[t], expected.residuals[t], 20);
  CHECK(worst < 1e-4);
}

TEST_CASE("the regression's Gram matrices, weights and fits are the oracle's", "[small]") {
  const int solves = GENERATE(0, 2);
  const std::vector problems{
      regression_problem(1, 1, 1, 1),    regression_problem(40, 3, 1, 2),
      regression_problem(500, 15, 7, 3), regression_problem(90, 16, 24, 4),
      regression_problem(260, 17, 5, 5), regression_problem(170, 100, 7, 6),
      regression_problem(6, 40, 7, 7),   regression_problem(50, widest_table - 1, 2, 8)};
  engine::RegressionBatch batch = batch_of(problems);
  engine::RegressionEngine().run(batch, solves);
  for (std::size_t i = 0; i < problems.size(); ++i) {
    CAPTURE(solves, i);
    check_regression(batch, i, oracle::regress(problems[i], solves));
  }
}

TEST_CASE("a regression has the same bits alone as in any batch") {
  const std::vector problems{regression_problem(300, 40, 7, 9), regression_problem(77, 20, 1, 10)};
  engine::RegressionEngine engine;
  engine::RegressionBatch both = batch_of(problems);
  engine.run(both, 1);
  engine::RegressionBatch alone = batch_of(std::span(problems).last(1));
  engine.run(alone, 1);
  CHECK(std::ranges::equal(both.gram(1), alone.gram(0)));
  CHECK(std::ranges::equal(both.residuals(1), alone.residuals(0)));
}

TEST_CASE("a regression that the kernels cannot hold is refused") {
  engine::RegressionBatch batch;
  CHECK_THROWS_AS(batch.add({.rows = 5, .regressors = widest_table}), std::invalid_argument);
  CHECK_THROWS_AS(batch.add({.rows = 0, .regressors = 3}), std::invalid_argument);
}

}  // namespace
}  // namespace emmsp
