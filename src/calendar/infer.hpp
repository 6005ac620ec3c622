// Finding the grid that a series' stamps lie on. Stamps are ascending, distinct and not empty.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "calendar/time_grid.hpp"

namespace emmsp::calendar {

using Stamps = std::span<const Stamp>;

struct Inference {
  enum class Regularity {
    regular,    ///< All stamps lie on the grid, which may have gaps.
    changes,    ///< The step is `other` from the stamp at `position` on.
    irregular,  ///< The stamp at `position` is off the grid that most lie on.
  };

  Regularity regularity = Regularity::regular;
  TimeGrid grid;
  std::size_t position = 0;
  Frequency other;
};

/// Of steps from all over two or more stamps.
Stamp median_step(Stamps stamps);

/// Needs two stamps. A business-day grid may leave out a few stamps that fall on weekends.
Inference infer_grid(Stamps stamps);

/// The grid that all these stamps lie on, if they show one. Unlike elsewhere in this file, they may
/// come in any order, repeat, or be too few.
std::optional<TimeGrid> common_grid(std::vector<Stamp> stamps);

/// The grid of this frequency that gives each stamp a point of its own, if there is one.
std::optional<TimeGrid> fit_grid(Stamps stamps, Frequency frequency);

/// The share of the grid's points from the first stamp to the last that have a stamp.
double coverage(const TimeGrid& grid, Stamps stamps);

/// A grid for stamps that do not fit it. A stamp belongs to the point index_of(stamp + lead).
struct Binning {
  TimeGrid grid;
  Stamp lead = 0;
};

/// Stamps about one step apart go to the nearest point, and finer ones to the step that holds them.
/// It is not for 4-4-5 periods, which have no usual start.
Binning bin_stamps(Stamps stamps, Frequency frequency);

/// A round frequency near the usual step between two or more stamps.
Frequency round_frequency(Stamps stamps);

}  // namespace emmsp::calendar
