// `emmsp-bench tiling`: I copied each tile into scratch and saw no gain. What did I do wrong?
#pragma once

#include <vector>

#include "bench/harness/findings.hpp"
#include "bench/tiling/rung_timings.hpp"

namespace emmsp::bench {

inline constexpr int least_tiling_points = 2'000;
inline constexpr int most_tiling_points = 10'000'000;
inline constexpr int most_tiling_queries = 1'000;

struct TilingOptions {
  std::vector<int> points{18'000, 100'000, 1'000'000};
  int queries = 0;  ///< In a batch; 0 suits the device. A single query is always timed too.
};

Findings run_tiling(const TilingOptions& options, int repeats);

/// Says what each step up the ladder was worth. `peak` is in multiply-adds a second.
std::vector<std::string> judge_ladder(const RungTimings& batch, double peak);

}  // namespace emmsp::bench
