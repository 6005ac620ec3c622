// Where weeks, quarters and years begin, as pandas names it after a step: W-FRI, QS-FEB, YE-MAR.
#pragma once

#include <optional>
#include <string_view>

#include "calendar/time_grid.hpp"

namespace emmsp::calendar {

struct Anchor {
  Frequency step;
  int first = 0;  ///< The weekday from 0 for Monday, or the month from 0, that starts a period.
  bool names_end = false;  ///< The anchor is a period's last day or month, which also labels it.

  /// A grid of the periods' starts, from the one that holds `stamp`.
  [[nodiscard]] TimeGrid grid_from(Stamp stamp) const;
};

std::optional<Anchor> parse_anchor(std::string_view text);

}  // namespace emmsp::calendar
