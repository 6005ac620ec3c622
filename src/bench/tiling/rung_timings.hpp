// Times every rung on one problem, and holds them all to the same answer.
#pragma once

#include <array>

#include "bench/harness/measure.hpp"

namespace emmsp::bench {

/// Those of Rung, and then the engine.
inline constexpr std::array rung_names = {"plain", "scratch", "hoisted", "registers", "shipped"};

struct RungTime {
  Timing call;        ///< From the launch until the answers are on the host.
  double launch = 0;  ///< Seconds for the fastest such call with a single window to score.
  double copy = 0;    ///< Seconds to put the series on the device, which `call` leaves out.

  /// What is left of `call` without `launch`.
  [[nodiscard]] double kernel() const;
};

struct RungTimings {
  int points = 0;
  int queries = 0;
  double multiply_adds = 0;  ///< Those of Σxq, which no rung can avoid.
  std::array<RungTime, rung_names.size()> rungs{};
};

/// The queries end at the series' last points. `points` is at least `queries` + 2 windows.
RungTimings time_rungs(int points, int queries, const TimingBudget& budget);

}  // namespace emmsp::bench
