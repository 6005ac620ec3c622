// Sums and peaks of forecasts, against what theory gives for normal errors.
#include "plan/distribution.hpp"

#include <random>
#include <vector>

#include "plan/correlation.hpp"
#include "plan/extremes.hpp"
#include "support/catch.hpp"

namespace emmsp::plan {
namespace {

constexpr double z90 = 1.2815515655446004;

Distribution normal(double mean, double deviation) {
  Distribution one{mean, {}, -INFINITY, INFINITY};
  for (int knot = 0; knot < knot_count; ++knot)
    one.knots[knot] = mean + deviation * knot_normal_deviate(knot);
  return one;
}

}  // namespace

TEST_CASE("a chance is the inverse of a quantile, also in the tails") {
  Distribution skewed = normal(0, 1);
  for (double& knot : skewed.knots) knot = std::exp(knot);
  for (const double probability : {0.001, 0.025, 0.07, 0.5, 0.83, 0.9, 0.99}) {
    const double value = skewed.quantile(probability);
    CHECK(skewed.chance_below(value) == Approx(probability));
    CHECK(skewed.chance_above(value) == Approx(1 - probability));
  }
  skewed.lowest = 0;
  CHECK(skewed.chance_below(0) == 0);
  const Distribution known = Distribution::exactly(5);
  CHECK(std::vector{known.chance_above(4), known.chance_above(5), known.chance_below(5),
                    known.chance_below(6)} == std::vector{1.0, 0.0, 0.0, 1.0});
}

TEST_CASE("a sum's spread follows from the correlation") {
  DistributionSum sum;
  for (int term = 0; term < 25; ++term) sum.add(normal(10, 2));
  for (const double correlation : {0.0, 0.3, 1.0}) {
    const double deviation = 2 * std::sqrt(25 + 25 * 24 * correlation);
    CHECK(sum.total(correlation).mean == 250);
    CHECK(sum.total(correlation).quantile(0.9) - 250 == Approx(z90 * deviation).epsilon(0.06));
  }
}

TEST_CASE("the highest of independent steps has their joint chance") {
  const std::vector steps(10, normal(0, 1));
  const Distribution peak = highest_of(steps, 0, 0);
  // The tenth root of a half is 0.933, whose normal deviate is 1.499.
  CHECK(peak.median() == Approx(1.499).margin(0.06));
  CHECK(highest_of(steps, 0.999, 0.999).median() == Approx(0).margin(0.1));
}

TEST_CASE("the correlation between series is found from their total's errors") {
  std::mt19937 bits(3);
  std::normal_distribution<double> draw;
  for (const double correlation : {0.0, 0.2, 0.7}) {
    std::vector<double> common(2000), total(2000);
    for (double& value : common) value = std::sqrt(correlation) * draw(bits);
    double sum = 0, squares = 0;
    for (int series = 0; series < 30; ++series) {
      std::vector<double> own = common;
      for (std::size_t t = 0; t < own.size(); ++t)
        total[t] += own[t] += std::sqrt(1 - correlation) * draw(bits);
      const double error = LevelErrors(own).of_run(0, 1);
      sum += error, squares += error * error;
    }
    CHECK(correlation_between(LevelErrors(total).of_run(0, 1), sum, squares) ==
          Approx(correlation).margin(0.04));
  }
}

}  // namespace emmsp::plan
