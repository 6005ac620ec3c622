// Summaries of timings. Samples are positive, and there is at least one.
#pragma once

#include <span>
#include <vector>

namespace emmsp::bench {

/// Interpolates between ranks. `share` is from 0 to 1.
double percentile(std::span<const double> samples, double share);

/// The standard deviation over the mean.
double coefficient_of_variation(std::span<const double> samples);

struct Bin {
  double from = 0;
  double to = 0;
  int count = 0;
};

/// Bins of equal ratio, from the least sample to the greatest.
std::vector<Bin> histogram(std::span<const double> samples, int bins);

struct TimingCluster {
  double low = 0;
  double median = 0;
  double high = 0;
  int count = 0;
};

/// The tight clusters that most samples fall into, ascending. Stragglers belong to none. Samples
/// that are merely scattered give one wide group, or none.
std::vector<TimingCluster> find_groups(std::span<const double> samples);

}  // namespace emmsp::bench
