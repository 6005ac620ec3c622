// Finds the steps at whose phase the series has had a peak or a trough, cycle after cycle. The
// members' weights come from all phases together, so they cannot tell who knows about one of them.
#pragma once

#include <cmath>

#include "core/combination.hpp"
#include "fit/ensemble/parameters.hpp"
#include "fit/slot_table.hpp"

namespace emmsp::fit {

/// Five values that lie `stride` apart, in ascending order.
struct FiveNeighbors {
  static constexpr int count = 5;
  double sorted[count];

  KOKKOS_FORCEINLINE_FUNCTION FiveNeighbors(const double* first, int stride) {
    EMMSP_UNROLL
    for (int i = 0; i < count; ++i) {
      double value = first[i * stride];
      EMMSP_UNROLL
      for (int j = 0; j < i; ++j) {
        const double lower = device::smaller(sorted[j], value);
        value = device::larger(sorted[j], value);
        sorted[j] = lower;
      }
      sorted[i] = value;
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION double median() const { return sorted[count / 2]; }
  /// Without the least and the greatest.
  [[nodiscard]] KOKKOS_FUNCTION double range() const { return sorted[count - 2] - sorted[1]; }
};

struct RecurringPeak {
  double value = 0;
  double height = 0;  ///< Above its surroundings: negative for a trough, and 0 if there is none.

  /// The peak at a step whose errors are about `unit` in size.
  KOKKOS_FUNCTION static RecurringPeak at(const device::StoredSeries& series,
                                          const Combination& task, int step, double unit) {
    const int period = task.periods[0];
    const int week = task.periods[1];
    if (week == 0) return of_cycle(series, task.origin, step, period, 1, unit);
    // What comes every day, or lasts all day, is in every trial, so the weights know of it already.
    // An hour must stand out from that of other days, and from the hours before it.
    const RecurringPeak peak = of_cycle(series, task.origin, step, week, period, unit);
    const bool is_brief =
        peak.height != 0 &&
        peak.height * of_cycle(series, task.origin, step, week, 1, unit).height > 0;
    return is_brief ? peak : RecurringPeak{};
  }

 private:
  static constexpr int surroundings = FiveNeighbors::count;

  /// The lesser of the latest two occurrences, if both are higher than `unit` on the same side.
  KOKKOS_FUNCTION static RecurringPeak of_cycle(const device::StoredSeries& series, int origin,
                                                int step, int cycle, int stride, double unit) {
    if (cycle <= surroundings * stride || origin < 2 * cycle) return {};
    RecurringPeak lesser;
    for (int back = 1; back <= 2; ++back) {
      const int position = origin + step % cycle - back * cycle;
      const int first =
          position >= surroundings * stride ? position - surroundings * stride : position + stride;
      const double value = series.values[position];
      const FiveNeighbors around(series.values + first, stride);
      const double height = value - around.median();
      // On a steep slope every value is far from those before it.
      const bool stands_out =
          std::fabs(height) > device::larger(unit, least_peak_ranges * around.range());
      if (!is_known(series.readings[position]) || !stands_out || height * lesser.height < 0)
        return {};
      if (back == 1 || std::fabs(height) < std::fabs(lesser.height)) lesser = {value, height};
    }
    // A level that moves as far in a cycle would make a member that lags look like one that knows.
    const auto level_before = [&](int end) {
      return FiveNeighbors(series.values + end - surroundings * stride, stride).median();
    };
    const double change = level_before(origin) - level_before(origin - cycle);
    return std::fabs(change) < most_change_per_peak * std::fabs(lesser.height) ? lesser
                                                                               : RecurringPeak{};
  }
};

}  // namespace emmsp::fit
