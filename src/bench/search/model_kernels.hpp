// The default model's kernels, timed one by one through the shipped engine.
#pragma once

#include <string>
#include <vector>

#include "bench/harness/peak.hpp"

namespace emmsp::bench {

struct KernelTiming {
  std::string label;
  Timing timing;
  /// The multiply-adds or comparisons that its result needs, or 0 if it only moves or picks data.
  double operations = 0;
  FloatFormat format = FloatFormat::float64;
};

inline constexpr int model_points = 20'000;

/// For `count` hourly series with a factor: their regressions, and five members' forecasts and
/// trials, combined. The slowest kernel comes first.
std::vector<KernelTiming> time_model_kernels(int count, const TimingBudget& budget);

}  // namespace emmsp::bench
