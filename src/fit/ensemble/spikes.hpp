// The history's own rare values, such as bulk orders. A step's knots know nothing past 97.5%, yet a
// total of many steps is likely to hold such a value, and a peak is made of one.
#pragma once

#include <cmath>

#include "device/launch.hpp"
#include "device/order_statistics.hpp"
#include "fit/ensemble/peaks.hpp"

namespace emmsp::fit {

class Spikes {
 public:
  static constexpr int scratch_bytes = 2 * device::scratch_for<double>(tail_values);

  KOKKOS_FUNCTION Spikes(const device::Team& team, const device::StoredSeries& series,
                         const Combination& task)
      : heights_(device::scratch_array<double>(team, tail_values)),
        levels_(device::scratch_array<double>(team, tail_values)),
        count_(task.origin > surroundings ? device::smaller(task.origin, +tail_values) : 0) {
    if (count_ == 0) return;
    const int first = task.origin - count_;
    device::for_each(team, count_, [&](int i) {
      heights_[i] = std::fabs(measure(series, task, first + i).height);
    });
    team.team_barrier();
    // A size must have come a few times to count, or one faulty reading would set every bound.
    const double most = spike_reach * device::kth_largest(team, heights_, count_,
                                                          device::extent_of(team, heights_, count_),
                                                          rank_of_usual_spike);
    team.team_barrier();
    device::for_each(team, count_, [&](int i) {
      const Spike spike = measure(series, task, first + i);
      heights_[i] = device::larger(-most, device::smaller(spike.height, most));
      levels_[i] = spike.level;
    });
    if (task.is_sparse)
      rate_ =
          device::sum_over(team, count_, [&](int i) { return series.values[first + i]; }) / count_;
    team.team_barrier();
  }

  /// What the past point that `bits` pick would add to a step. A series that has shrunk since has
  /// smaller spikes, and one whose sales have become much rarer has fewer.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double drawn(std::uint64_t bits, double median,
                                                         double mean) const {
    const double chance = static_cast<std::uint32_t>(bits) * 0x1p-32;
    if (count_ == 0 || (rate_ > 0 && chance * rate_ >= tolerated_rate_fall * mean)) return 0;
    const auto i = static_cast<int>((bits >> 32) * count_ >> 32);
    return median >= 0 && levels_[i] > median ? heights_[i] * (median / levels_[i]) : heights_[i];
  }

 private:
  static constexpr int surroundings = FiveNeighbors::count;

  struct Spike {
    double level = 0;
    double height = 0;
  };

  /// A reading's distance from the values around it, or from those at its phase if they are nearer.
  KOKKOS_FUNCTION static Spike measure(const device::StoredSeries& series, const Combination& task,
                                       int position) {
    const double reading = series.readings[position];
    if (!is_known(reading)) return {};
    Spike nearest{0, device::infinity};
    const int strides[] = {1, task.periods[0], task.periods[1]};
    for (const int stride : strides) {
      if (stride == 0 || position % stride + (surroundings - 1) * stride >= task.origin) continue;
      const int before = device::larger(device::smaller(surroundings / 2, position / stride),
                                        surroundings - 1 - (task.origin - 1 - position) / stride);
      const double level =
          FiveNeighbors(series.values + position - before * stride, stride).median();
      if (std::fabs(reading - level) < std::fabs(nearest.height))
        nearest = {level, reading - level};
    }
    return nearest;
  }

  double* heights_;
  double* levels_;
  int count_;
  double rate_ = 0;  ///< The mean of a sparse series, and else 0.
};

}  // namespace emmsp::fit
