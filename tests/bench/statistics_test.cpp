#include "bench/harness/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "support/catch.hpp"

using namespace emmsp::bench;

namespace {

/// Adds samples within 1% of each other.
void add_cluster(std::vector<double>& samples, double centre, int count, std::mt19937& random) {
  std::uniform_real_distribution<double> jitter(0.995, 1.005);
  for (int i = 0; i < count; ++i) samples.push_back(centre * jitter(random));
}

}  // namespace

TEST_CASE("percentiles interpolate between ranks") {
  const std::vector<double> samples{40, 10, 30, 20};
  CHECK(percentile(samples, 0) == 10);
  CHECK(percentile(samples, 0.25) == 17.5);
  CHECK(percentile(samples, 0.5) == 25);
  CHECK(percentile(samples, 1) == 40);
  CHECK(percentile(std::vector{7.0}, 0.95) == 7);
}

TEST_CASE("the coefficient of variation uses the sample deviation") {
  CHECK(coefficient_of_variation(std::vector{1.0, 2.0, 3.0}) == Approx(0.5));
  CHECK(coefficient_of_variation(std::vector{5.0}) == 0);
}

TEST_CASE("a histogram counts every sample once") {
  const auto bins = histogram(std::vector{1.0, 1.5, 3.0, 7.0, 8.0}, 3);
  REQUIRE(bins.size() == 3);
  CHECK(bins[0].count == 2);
  CHECK(bins[1].count == 1);
  CHECK(bins[2].count == 2);
  CHECK(bins[1].from == Approx(2));
  CHECK(bins[1].to == Approx(4));
  CHECK(histogram(std::vector{2.0, 2.0}, 5).at(0).count == 2);
}

TEST_CASE("tight clusters are found among stragglers") {
  for (unsigned seed = 0; seed < 50; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    std::vector<double> samples{1.1, 1.3, 1.4, 2.0, 9.0};
    add_cluster(samples, 1.0, 110, random);
    add_cluster(samples, 1.05, 20, random);
    add_cluster(samples, 1.5, 65, random);
    std::shuffle(samples.begin(), samples.end(), random);
    const auto groups = find_groups(samples);
    REQUIRE(groups.size() == 3);
    CHECK(groups[0].count == 110);
    CHECK(groups[1].count == 20);
    CHECK(groups[2].count == 65);
    CHECK(groups[2].median == Approx(1.5).epsilon(0.005));
  }
}

TEST_CASE("scatter is not mistaken for groups") {
  std::mt19937 random(1);
  for (const double deviation : {0.002, 0.02, 0.1, 0.3}) {
    std::lognormal_distribution<double> scatter(0, deviation);
    int mistakes = 0;
    for (int round = 0; round < 100; ++round) {
      std::vector<double> samples(200);
      for (double& sample : samples) sample = scatter(random);
      mistakes += find_groups(samples).size() > 1 ? 1 : 0;
    }
    CAPTURE(deviation);
    CHECK(mistakes <= 2);
  }
}

TEST_CASE("equal samples are one group, and too few are none") {
  CHECK(find_groups(std::vector(200, 3.0)).size() == 1);
  CHECK(find_groups(std::vector{3.0}).empty());
}
