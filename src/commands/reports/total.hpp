// The sum of many series, as a series of its own. Their bounds do not add up, since errors partly
// cancel, so only a forecast of the sum itself has an honest range.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "commands/dataset.hpp"
#include "commands/reports/actuals.hpp"

namespace emmsp::commands {

/// The largest group of series whose points fall on the same times, up to the same end. It is
/// empty if that is under half of them, or if the file holds several quantities for each id.
std::vector<std::size_t> find_aligned(const Dataset& dataset);

class Total {
 public:
  /// `members` are at least two aligned series.
  Total(const Dataset& dataset, std::span<const std::size_t> members, const Actuals& actuals,
        int horizon);
  Total(const Total&) = delete;
  Total& operator=(const Total&) = delete;

  grid::TimedSeries source;
  Series series;
  std::vector<double> actual;  ///< As Actuals::after gives them.

 private:
  std::vector<double> values_;
};

}  // namespace emmsp::commands
