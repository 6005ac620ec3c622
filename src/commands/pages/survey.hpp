// A few figures from the forecast of each series, for ranking them and for their total.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "commands/pages/actuals.hpp"
#include "commands/pages/series_page.hpp"

namespace emmsp::commands::pages {

/// Why a series needs a look.
enum class Concern { none, missed, shifted, ended_early, stalled, rises, falls, too_short };

/// Its figures are the headline statistic, and NaN where unknown.
struct Outlook {
  double forecast = NAN;  ///< NaN if the series failed, or was passed over.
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
  /// Past this many series the smaller ones are passed over, which bounds the time. They still
  /// count in the total.
  static constexpr std::size_t most_series = 10'000;

  /// Records each series' outcome on the page.
  Survey(const Dataset& dataset, Options options, const Actuals& actuals, SeriesPage& page);

  std::vector<Outlook> outlooks;
  std::vector<std::size_t> members;  ///< Of the total.
  int horizon = 0;                   ///< The shortest of theirs.
  std::size_t passed_over = 0;
};

}  // namespace emmsp::commands::pages
