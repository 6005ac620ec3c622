#include "bench/dispatch/dispatch.hpp"

#include "bench/dispatch/access.hpp"
#include "bench/dispatch/loops.hpp"
#include "inspect.hpp"
#include "support/catch.hpp"

using namespace emmsp::bench;

TEST_CASE("every dispatch kernel passes its check, which fails without a run") {
  wait_for_device();
  std::vector<TimedWork> trials{barrier_trial(3), moving_sums_trial(false, 3 * access_block),
                                moving_sums_trial(true, 3 * access_block)};
  for (const LoopStyle loop : {LoopStyle::serial, LoopStyle::openmp, LoopStyle::range,
                               LoopStyle::team_chunks, LoopStyle::team_per_item}) {
    for (const int items : {1, 4097}) trials.push_back(loop_trial(loop, items));
  }
  for (const Adder adder : {Adder::scalar, Adder::lanes}) {
    for (const Layout layout : {Layout::contiguous, Layout::strided}) {
      trials.push_back(row_sums_trial(adder, layout, 3 * access_block));
    }
  }
  for (std::size_t i = 0; i < trials.size(); ++i) {
    CAPTURE(i);
    trials[i].run();
    CHECK(trials[i].check());
    CHECK_FALSE(trials[i].check());
  }
}

TEST_CASE("a launch pays from the size after its last loss") {
  const std::vector<double> sizes{1, 10, 100, 1000};
  const std::vector<double> serial{1, 10, 100, 1000};
  CHECK(break_even(sizes, serial, std::vector{0.5, 30.0, 60.0, 500.0}) == 100);
  CHECK_FALSE(break_even(sizes, serial, std::vector{0.5, 5.0, 50.0, 990.0}).has_value());
}

TEST_CASE("placement tells reused threads from new ones") {
  const std::vector<Placement> pool{{0, 0, 0, 4}, {0, 1, 1, 5}, {1, 0, 0, 4}, {1, 1, 1, 6}};
  CHECK(mentions({judge_placement(pool)}, "4 teams ran on 2 system threads, reused"));
  CHECK(mentions({judge_placement(pool)}, "1 changed core"));
  const std::vector<Placement> fresh{{0, 0, 0, 4}, {1, 0, 1, 4}};
  CHECK(mentions({judge_placement(fresh)}, "started new ones. None changed core"));

  wait_for_device();
  CHECK(mentions({judge_placement(place_host_teams(3, 1024))}, "reused"));
}
