// The grids that a series' first rows would have had alone. A backtest must forecast from those:
// that a shop opens on Sundays from July was not known in June.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "calendar/infer.hpp"

namespace emmsp::grid {

struct TimedRows;

struct EarlierGrids {
  struct Version {
    calendar::Stamp until = 0;  ///< The time of the row that ends it.
    calendar::TimeGrid grid;
  };

  std::vector<Version>
      versions;              ///< Ascending. After the last, the rows have the whole series' grid.
  bool fills_zeros = false;  ///< Whether a point with no row is 0.

  /// The grid of the rows before a point of the `whole` grid, or null if it is the same.
  [[nodiscard]] const calendar::TimeGrid* before(const calendar::TimeGrid& whole,
                                                 std::int64_t point) const;
};

/// `choose` gives the grid of some first rows, or throws Error. Null if that is always `whole`.
std::shared_ptr<const EarlierGrids> find_earlier_grids(
    TimedRows rows, const calendar::Binning& whole, bool fills_zeros,
    const std::function<calendar::TimeGrid(TimedRows)>& choose);

}  // namespace emmsp::grid
