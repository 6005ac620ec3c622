// The cycles that the members of `auto` look for. Besides a series' periods, they include what its
// frequency suggests, such as the year in daily data: a cycle that is not there gets no weight.
#pragma once

#include "core/member_requests.hpp"
#include "forecast/series/model_settings.hpp"

namespace emmsp::forecasting {

struct Seasonality {
  int period = 1;         ///< 1 if there is none.
  int second_period = 0;  ///< A multiple of the first, as the week is of the day; or 0.
  int year = 0;           ///< For daily data, the whole weeks nearest a year, in points; else 0.
  Cycles cycles{};        ///< For the filter bank.
  int bank_points =
      fewest_points_read;  ///< About how many of the latest points the bank should read.

  int exact_year = 0;  ///< For days and weeks, the whole number of points nearest a year; else 0.

  /// Whether each period holds many points, as a day does hours.
  [[nodiscard]] bool is_fine() const { return second_period != 0; }
};

/// It depends on n only for steps under a few minutes, where the hour serves until the day has
/// been seen two and a half times.
Seasonality seasonality_of(const Input& input, const ModelSettings& settings, int n);

}  // namespace emmsp::forecasting
