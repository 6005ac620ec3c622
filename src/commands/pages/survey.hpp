// A few figures from the forecast of every series, for ranking them and for their total.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "commands/pages/actuals.hpp"
#include "commands/pages/series_page.hpp"

namespace emmsp::commands::pages {

/// Why a series needs a look.
enum class Concern { none, missed, shifted, ended_early, rises, falls, too_short };

/// Its figures are the headline statistic, and NaN where unknown.
struct Outlook {
  double forecast = NAN;  ///< NaN if the series failed.
  double low = NAN;
  double high = NAN;
  double before = NAN;
  double actual = NAN;
  int horizon = 0;
  Concern concern = Concern::none;
  bool is_in_total = false;

  /// How much hangs on the concern, in the series' units; NaN if there is none.
  [[nodiscard]] double stake() const;
};

struct Survey {
  /// Forecasts a slice at a time, and records each outcome on the page.
  Survey(const Dataset& dataset, Options options, const Actuals& actuals, SeriesPage& page);

  std::vector<Outlook> outlooks;
  std::vector<std::size_t> members;  ///< Of the total.
};

}  // namespace emmsp::commands::pages
