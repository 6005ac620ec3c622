// What the tiled scan knows of a series before it meets a query: how to bring each tile's values
// into single precision, each window's norm, and how far the result can then be off.
#pragma once

#include "analog/candidates.hpp"
#include "device/tiles.hpp"

namespace emmsp::search {

/// A lane takes a group of consecutive windows, and a team takes a tile of consecutive groups.
inline constexpr int group_windows = device::tiles::scan_windows_per_lane;
inline constexpr int tile_groups = device::tiles::scan_team * device::lane_count<float>;
inline constexpr int tile_windows = tile_groups * group_windows;

/// A tap is one term of a window's dot product. Their number is rounded up to whole groups, and
/// those past the window's end get a weight of 0.
KOKKOS_INLINE_FUNCTION int taps_for(int window) { return device::round_up(window, +group_windows); }

/// (value - centre) * scale lies within [-1, 1] for every value that the tile reads.
struct Frame {
  double centre;
  double scale;
};

struct TileFrames {
  device::StoredSeries series;  ///< Cut off at the last origin.
  Request shape;                ///< Gives the window and the horizon.
  device::Array<Frame> frames;
  /// Turns a dot product into r; 0 for a window without a score. Within a tile, all groups' first
  /// windows come first, so that neighbouring lanes read neighbouring floats.
  device::Array<float> inverse_norms;
  device::Array<float> slack;  ///< For each group, the most that its scores can be off.

  /// The relative error of a dot product in single precision, whatever the order of its sum.
  KOKKOS_FUNCTION double rounding() const { return 1.1 * 0x1p-24 * (shape.window + 8); }
};

/// Fills in the frames' three arrays.
void measure_tiles(const TileFrames& frames);

}  // namespace emmsp::search
