// The most multiply-adds a second that the device does, as the yardstick for search kernels.
#pragma once

#include "bench/harness/measure.hpp"

namespace emmsp::bench {

enum class FloatFormat { float32, float64 };

/// Chains of multiply-adds that never touch memory, and how many of those one run does.
struct PeakWork {
  TimedWork trial;
  double multiply_adds = 0;
};

PeakWork peak_trial(FloatFormat precision);

/// Multiply-adds a second in the best run, on all the threads in use.
inline double measure_peak(FloatFormat precision, const TimingBudget& budget) {
  const PeakWork peak = peak_trial(precision);
  return peak.multiply_adds / measure("The multiply-add peak", peak.trial, budget).best();
}

}  // namespace emmsp::bench
