// Period detection.
#include "samples.hpp"
#include "support/catch.hpp"

using namespace samples;

namespace {

Periods detected(const Values& values, int candidate = 0) {
  return emmsp::find_periods({.values = values, .candidate_period = candidate});
}

}  // namespace

TEST_CASE("a cycle is found under noise, a trend, gaps and a spike") {
  for (const int period : {3, 4, 7, 12, 24, 52, 168}) {
    Values values = seasonal(12 * period + 60, period, period);
    CAPTURE(period);
    CHECK(detected(values) == Periods{period});
    for (std::size_t t = 0; t < values.size(); ++t) values[t] += 0.5 * t;
    for (std::size_t t = 5; t < values.size(); t += 97) values[t] = missing;
    values[40] = 1e4;
    CHECK(detected(values) == Periods{period});
  }
}

TEST_CASE("the period is a whole day, not half of one or a week") {
  Values values = noise(24 * 70, 30);
  for (int t = 0; t < 24 * 70; ++t) {
    const double angle = 2 * std::numbers::pi * t / 24;
    values[t] += (t / 24 % 7 < 5 ? 1 : 0.7) * (10 * std::sin(2 * angle) + 7 * std::sin(angle));
  }
  CHECK(detected(values) == Periods{24});
}

TEST_CASE("walks, noise, lines and constants have no period") {
  for (const int n : {10, 50, 200, 1000, 5000}) {
    for (unsigned seed = 0; seed < 20; ++seed) {
      CAPTURE(n, seed);
      CHECK(detected(walk(n, seed)).empty());
      CHECK(detected(walk(n, seed), 52).empty());
      CHECK(detected(noise(n, seed)).empty());
    }
  }
  Values line;
  for (int t = 0; t < 500; ++t) line.push_back(0.1 * t);
  CHECK(detected(line).empty());
  CHECK(detected(Values(100, 3.0)).empty());
  CHECK(detected({}).empty());
}

TEST_CASE("a candidate period is taken only where the values support it") {
  CHECK(detected(seasonal(260, 52, 31), 52) == Periods{52});
  CHECK(detected(seasonal(260, 8, 31), 52).empty());
  CHECK(detected(seasonal(120, 52, 31), 52).empty());
}

TEST_CASE("the default horizon is one period, or 12") {
  const Values values = seasonal(200, 7, 32);
  CHECK(emmsp::forecast(emmsp::Series{.values = values}).values.size() == 7);
  CHECK(emmsp::forecast(view(values)).values.size() == 12);
  CHECK(emmsp::forecast(view(values, {1})).values.size() == 12);
}
