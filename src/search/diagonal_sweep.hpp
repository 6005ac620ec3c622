#pragma once

#include "device/tiles.hpp"
#include "search/diagonal_rows.hpp"

namespace emmsp::search {

/// With step 1, a lane's consecutive diagonals share their column terms. With a larger step they
/// have none in common, and a lane takes one.
inline int diagonals_per_lane(int step) {
  return step == 1 ? device::tiles::diagonals_per_lane : 1;
}

/// The diagonals that one team sweeps side by side.
inline int band_width(int step) {
  return device::tiles::diagonal_team * device::lane_count<double> * diagonals_per_lane(step);
}

/// Enters every candidate in the bands [first_band, end_band) that reaches its row's bar.
void sweep_bands(const DiagonalRows& rows, int first_band, int end_band);

}  // namespace emmsp::search
