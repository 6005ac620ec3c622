// A Kalman filter's gains and variances do not depend on the data. So they are worked out once for
// a set of cycles, and the table serves every series and origin that has those cycles.
#pragma once

#include <algorithm>
#include <span>

#include "core/member_requests.hpp"
#include "device/lanes.hpp"
#include "device/space.hpp"
#include "fit/bank/parameters.hpp"
#include "fit/ladder.hpp"

namespace emmsp::fit {

/// A filter's states. The cycles' sines and cosines follow these four.
enum FilterState { level_state, slope_state, drift_state, transient_state, first_wave };

inline constexpr int most_states = first_wave + 2 * most_harmonics;

/// States are handled this many at a time. Those that only fill a group stay 0.
inline constexpr int state_group = 4;

/// Forecast variances change slowly with the length of the history and with the step, so the table
/// has them at rungs only. A length is rounded down, and steps are interpolated.
using LengthLadder = LogScale<2>;
using StepLadder = LogScale<3>;

/// What a table must cover.
struct TableExtent {
  int shortest = most_bank_points;  ///< History, in points.
  int longest = 0;
  int horizon = 0;

  void include(const TableExtent& other) {
    shortest = std::min(shortest, other.shortest);
    longest = std::max(longest, other.longest);
    horizon = std::max(horizon, other.horizon);
  }
};

/// A table as kernels see it. A filter is a lane of each array.
struct Gains {
  /// The rows of so many filters lie together, time after time. A GPU's team reads all the filters
  /// at once. On a CPU each array fills a cache line, and a team writes its lines as one stream.
  static constexpr int strip = device::is_gpu ? bank_filters : 16;

  int states = 0;  ///< A multiple of state_group.
  int times = 0;
  int first_length_rung = 0;
  int step_rungs = 0;
  float* rows = nullptr;
  float* waves = nullptr;
  float* variances = nullptr;

  /// A row has a strip of filters for each state's gain, and then these, of the error's variance.
  enum Extra { inverse_variance, deviation, log_variance, extras };

  [[nodiscard]] KOKKOS_FUNCTION int row_size() const { return (states + extras) * strip; }
  /// Of the first strip.
  [[nodiscard]] KOKKOS_FUNCTION float* row(int time) const { return rows + time * row_size(); }
  /// From there to a filter's place in the same time's row.
  [[nodiscard]] KOKKOS_FUNCTION int offset_of(int filter) const {
    return strip == bank_filters ? filter : filter / strip * times * row_size() + filter % strip;
  }
  /// How much of each state shows in the value at a time. The next time's follow `states` on.
  [[nodiscard]] KOKKOS_FUNCTION float* waves_at(int time) const {
    return device::aligned(waves + time * states);
  }
  /// Of each filter's forecast from `length` points, at a rung of the steps counted from 0.
  [[nodiscard]] KOKKOS_FUNCTION float* variance(int length, int step_rung) const {
    const int length_rung = LengthLadder::rung_below(length) - first_length_rung;
    return variances + (length_rung * step_rungs + step_rung) * bank_filters;
  }
};

/// Keeps the latest table, and makes another only if that will not do.
class GainTable {
 public:
  /// `filters` must be the same in every call.
  Gains covering(const device::Array<Filter>& filters, const Cycles& cycles, TableExtent needed);
  [[nodiscard]] bool is_for(const Cycles& cycles) const {
    return extent_.longest > 0 && cycles == cycles_;
  }

 private:
  Cycles cycles_;
  TableExtent extent_;
  Gains gains_;
  device::Buffer<double> covariances_{"emmsp::fit::covariances"};
  device::Buffer<float> rows_{"emmsp::fit::gains"};
  device::Buffer<float> waves_{"emmsp::fit::waves"};
  device::Buffer<float> variances_{"emmsp::fit::forecast_variances"};
};

}  // namespace emmsp::fit
