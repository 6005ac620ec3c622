// Fills gaps and replaces lone wild readings.
#pragma once

#include <span>
#include <vector>

namespace emmsp::forecasting {

struct RepairRules {
  int period = 1;  ///< 1 if there is none.
  bool replaces_wild = false;
  std::vector<int> cycles{};  ///< A reading that recurs at one of these lags is never wild.
};

struct Repairs {
  std::vector<int> replaced;  ///< The wild readings' positions.
  /// A reading may be spared for a later one. Any history of at least this length is repaired
  /// alike.
  int since = 0;
};

/// Repairs `values` in place. The first must be real.
Repairs repair(std::span<double> values, const RepairRules& rules);

/// Fills each gap with the line between its ends, which keeps a series' direction. The first and
/// last values must be real.
void interpolate_gaps(std::span<double> values);

/// For a series that keeps its direction, such as a meter's readings: moves the values before each
/// record jump up to it, so that the level stays and the jump looks ordinary. Returns the position
/// after the last such jump, or 0.
int absorb_jumps(std::span<double> values);

}  // namespace emmsp::forecasting
