// A series cut into the stretches that dates act on: days, or for weekly data its points.
#pragma once

#include <vector>

#include "forecast/series/input.hpp"
#include "forecast/series/parameters.hpp"

namespace emmsp::forecasting {

class DateSpans {
 public:
  /// Of the positions from `begin` to `end`. There are none unless the series has times, and they
  /// repeat from week to week.
  DateSpans(const Input& input, int begin, int end);

  [[nodiscard]] int count() const { return static_cast<int>(days_.size()); }
  [[nodiscard]] int begin(int stretch) const { return begins_[stretch]; }
  [[nodiscard]] int end(int stretch) const { return begins_[stretch + 1]; }

  /// Its first day, since 1970-01-01.
  [[nodiscard]] int day(int stretch) const { return days_[stretch]; }
  [[nodiscard]] int days_each() const { return points_in_week_ == 1 ? days_in_week : 1; }
  [[nodiscard]] int points_in_week() const { return points_in_week_; }
  [[nodiscard]] bool has_times_of_day() const { return points_in_week_ > days_in_week; }

  /// How many stretches begin before a position.
  [[nodiscard]] int begun_before(int position) const;

 private:
  std::vector<int> begins_;  ///< And last, the end.
  std::vector<int> days_;
  int points_in_week_ = 0;
};

/// 0 unless the series has times, and they repeat from week to week.
int points_in_week(const Input& input);

}  // namespace emmsp::forecasting
