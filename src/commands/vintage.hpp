// A series as a file that ended at a backtest's origin would have given it. That differs from the
// first values of the whole series if later rows changed its closed times, or if the clocks change
// within the horizon.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "commands/settings.hpp"
#include "grid/timed_panel.hpp"

namespace emmsp::commands {

bool may_have_vintages(const grid::TimedSeries& series);

/// For Series::vintage_at. `series` is the view of `whole`.
std::shared_ptr<const Vintage> vintage_of(const grid::TimedSeries& whole, const Series& series,
                                          const Settings& settings, std::size_t origin,
                                          int horizon);

/// Where a chart of the whole series shows a prediction's row. A time that the whole series lacks
/// takes the place of the one before it.
std::size_t position_in_whole(const Prediction& prediction, std::size_t row);

/// The series whose timeline labels a prediction's rows. Its forecast starts at `origin`.
struct PredictionTimes {
  PredictionTimes(const grid::TimedSeries& whole, const Prediction& prediction);

  [[nodiscard]] std::size_t index_of(std::size_t row) const {
    return series->timeline.row_index(origin, row, stride);
  }

  const grid::TimedSeries* series;
  std::size_t origin;
  std::size_t stride;
};

}  // namespace emmsp::commands
