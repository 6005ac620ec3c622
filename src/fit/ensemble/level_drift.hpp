// How far a series' level has wandered in its history. The trials hold only a few long runs, so
// they cannot tell a steady rate from one that changes now and then, but some years of values can.
#pragma once

#include <cmath>

#include "core/combination.hpp"
#include "device/team.hpp"
#include "fit/ensemble/parameters.hpp"
#include "fit/slot_table.hpp"

namespace emmsp::fit {

class LevelDrift {
 public:
  KOKKOS_FUNCTION LevelDrift(const device::Team& team, const device::StoredSeries& series,
                             const Combination& task)
      : team_(team),
        count_(device::smaller(task.origin, +drift_values)),
        values_(series.values + task.origin - count_),
        period_(device::larger(task.periods[0], 1)),
        noise_(device::smaller(noise_at(1), noise_at(period_))) {}

  /// The most correlation within runs of `steps` that the history gives reason to expect. It is
  /// near 0 if the means of such runs have scattered no more than the noise makes them.
  [[nodiscard]] KOKKOS_FUNCTION double correlation_limit(int steps) const {
    int length = device::smaller(steps, count_ / fewest_drift_runs);
    // Whole periods leave the season out of the means.
    if (length > period_) length -= length % period_;
    if (length < 2 || !(noise_ > 0)) return 1;
    const int runs = count_ / length;
    double sum = 0;
    double squares = 0;
    device::for_each(team_, runs, [&](int run) {
      const double* end = values_ + count_ - run * length;
      double total = 0;
      for (int back = 1; back <= length; ++back) total += end[-back] - values_[count_ - 1];
      sum += total;
      squares += total * total;
    });
    sum = device::team_sum(team_, sum);
    const double variance = (device::team_sum(team_, squares) - sum * sum / runs) / (runs - 1);
    // The variance of the level, over that of the noise.
    const double drift = (variance / (length * noise_) - 1) / (length - 1);
    const double standard_error = std::sqrt(2.0 / (runs - 1)) / (length - 1);
    return correlation_per_drift * device::larger(drift, 0.0) + standard_error;
  }

 private:
  /// The variance of the noise, from the changes between values `lag` apart.
  [[nodiscard]] KOKKOS_FUNCTION double noise_at(int lag) const {
    if (count_ <= lag) return device::infinity;
    const double squares = device::sum_over(team_, count_ - lag, [&](int t) {
      const double change = values_[t + lag] - values_[t];
      return change * change;
    });
    return squares / (2 * (count_ - lag));
  }

  const device::Team& team_;
  int count_;
  const double* values_;
  int period_;
  double noise_;
};

}  // namespace emmsp::fit
