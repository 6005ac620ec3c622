#include "bench/tiling/tiling.hpp"

#include <cmath>
#include <random>

#include "bench/tiling/ladder.hpp"
#include "bench/tiling/plain_loop.hpp"
#include "inspect.hpp"
#include "support/catch.hpp"

using namespace emmsp;
using namespace emmsp::bench;

namespace {

/// Makes the window `lag` points before the query its mirror image, with r = -1.
void plant_mirror(std::vector<double>& values, const Request& request, int lag) {
  for (int i = request.origin - request.window; i < request.origin; ++i) {
    values[i - lag] = 3 - 2 * values[i];
  }
}

RungTimings climb_taking(std::array<double, 5> seconds) {
  RungTimings made{1000, 10, 1e9};
  for (std::size_t i = 0; i < seconds.size(); ++i) made.rungs[i].call.samples = {seconds[i]};
  return made;
}

}  // namespace

TEST_CASE("the plain loop finds a planted window, if the step allows it") {
  std::vector<double> values = made_up_series(1000);
  Request request{.origin = 990, .horizon = 5, .window = 30, .step = 7};
  plant_mirror(values, request, 700);
  CHECK(plain_loop(values, request).lag == 700);
  CHECK(plain_loop(values, request).r == Approx(-1));
  request.step = 9;
  CHECK(plain_loop(values, request).lag % 9 == 0);
}

TEST_CASE("every rung finds a planted window, at the edges of tiles too") {
  const Request request{.origin = 5000, .horizon = 200, .window = ladder_window};
  const int last = request.origin - request.window;
  for (const int start : {0, 1, 143, 144, 2303, 2304, 4607, 4608, last - 200, last - 199}) {
    std::vector<double> values = made_up_series(request.origin);
    plant_mirror(values, request, last - start);
    // The last of these windows is too recent to be a candidate.
    const int expected = last - start < 200 ? plain_loop(values, request).lag : last - start;
    TilingProblem ladder(values, std::vector{request});
    for (const Rung rung : {Rung::plain, Rung::scratch, Rung::hoisted, Rung::registers}) {
      CAPTURE(start, rung);
      CHECK(ladder.search(rung) == std::vector{expected});
    }
  }
}

TEST_CASE("every rung agrees with the plain loop on a batch of random requests") {
  const std::vector<double> values = made_up_series(7001);
  std::mt19937 random(2);
  std::vector<Request> requests;
  std::vector<int> expected;
  for (int i = 0; i < 20; ++i) {
    requests.push_back({.origin = static_cast<int>(200 + random() % 6802),
                        .horizon = static_cast<int>(1 + random() % 50),
                        .window = ladder_window});
    expected.push_back(plain_loop(values, requests.back()).lag);
  }
  TilingProblem ladder(values, requests);
  for (const Rung rung : {Rung::plain, Rung::scratch, Rung::hoisted, Rung::registers}) {
    CHECK(ladder.search(rung) == expected);
  }
}

TEST_CASE("the tiling verdict follows the measurements") {
  const auto no_gain = judge_ladder(climb_taking({1, 1, 0.5, 0.1, 0.05}), 4e10);
  CHECK(mentions(no_gain, "is no misuse"));
  CHECK(mentions(no_gain, "register tiles are 5 times as fast"));
  CHECK(mentions(no_gain, "reaches 50% and is 20 times as fast"));
  CHECK(mentions(judge_ladder(climb_taking({1, 0.5, 0.5, 0.1, 0.05}), 4e10), "Scratch does pay"));
}
