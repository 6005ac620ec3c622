// The most multiply-adds a second that the device does, as the yardstick for search kernels.
#pragma once

#include "bench/harness/measure.hpp"

namespace emmsp::bench {

enum class Precision { float32, float64 };

/// Chains of multiply-adds that never touch memory, and how many of those one run does.
struct PeakTrial {
  Trial trial;
  double multiply_adds = 0;
};

PeakTrial peak_trial(Precision precision);

/// Multiply-adds a second in the best run, on all the threads in use.
inline double measure_peak(Precision precision, const Effort& effort) {
  const PeakTrial peak = peak_trial(precision);
  return peak.multiply_adds / measure("The multiply-add peak", peak.trial, effort).best();
}

}  // namespace emmsp::bench
