// The one way that benchmarks time anything: a warm-up, fences inside the timing, a checked result.
#pragma once

#include <string>
#include <vector>

#include "bench/harness/timed_work.hpp"

namespace emmsp::bench {

struct TimingBudget {
  int repeats = 0;  ///< Timed runs after the first. 0 fits their number to `seconds`.
  double seconds = 0.5;
  bool may_run_once = true;  ///< Whether a first run of over twice `seconds` may be the only one.
};

/// In seconds.
struct Timing {
  double first = 0;  ///< The warm-up, which pays for first touches and for loading kernels.
  std::vector<double> samples;

  [[nodiscard]] double median() const;
  [[nodiscard]] double best() const;
  /// The range of the middle half of the samples, over the median. NaN for a single sample.
  [[nodiscard]] double spread() const;
};

/// Throws Error, naming `what`, if a result is wrong.
Timing measure(const std::string& what, const TimedWork& trial, const TimingBudget& budget);

}  // namespace emmsp::bench
