// The sum of many series, as a series of its own. Their bounds do not add up, since errors partly
// cancel, so only a forecast of the sum itself has an honest range.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "commands/dataset.hpp"
#include "commands/pages/actuals.hpp"

namespace emmsp::commands::pages {

/// For each series, whether it belongs to the largest group whose points fall on the same times,
/// up to the same end. None does if that group has under half of them, or if the file holds
/// several quantities for each id.
std::vector<bool> find_lined_up(const Dataset& dataset);

class Total {
 public:
  /// `members` are at least two that line up.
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

}  // namespace emmsp::commands::pages
