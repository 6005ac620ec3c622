// One series' regressors, over a range of its positions.
#pragma once

#include <vector>

#include "forecast/effects/design.hpp"

namespace emmsp::forecasting {

struct Basis {
  /// The range holds the training's. No factor is read from `known_end` on.
  Basis(const Design& design, const Calendar& calendar, const Training& training,
        PositionRange range, int known_end);

  const Design& design;
  const Calendar& calendar;
  Training training;
  PositionRange range;
  std::vector<calendar::Stamp> times;  ///< Over the range; empty without times.
  std::vector<CodedFactor> factors;
};

/// Walks through a basis, and makes one row at a time. So no more than a training's rows are ever
/// held at once, however long the series is.
class BasisWalk {
 public:
  BasisWalk(const Basis& basis, int first);

  /// Positions must not descend. Unless it `needs_holidays`, it may leave holidays() out of date.
  void move_to(int position, bool needs_holidays = false);

  /// `is_last` says that the next step's factors are not known.
  void write_row(float* row, bool is_last);

  [[nodiscard]] int position() const { return position_; }
  [[nodiscard]] const HolidayStep& holidays() const { return step_.holidays; }

 private:
  void smooth_factors(int position);
  void find_drifts(int position);
  void find_day(calendar::Stamp time);
  void find_feasts(calendar::Date date, DayRange days);
  void find_working_days(DayRange days);

  struct HourWaves {
    calendar::Stamp time_of_day = -1;
    decltype(StepState::hour) waves{};
  };

  const Basis& basis_;
  double memory_;
  std::array<double, drift_ages.size()> drift_units_{};
  std::size_t next_shared_ = 0;
  const float* shared_row_ = nullptr;  ///< The design's, if it has one for the current time.
  std::vector<HourWaves> hours_;
  StepState step_;
  int position_;  ///< The latest that the smoothed factors have seen.
  int day_;
};

/// Fills in the design's shared rows for the times of a training.
void share_calendar(Design& design, const Calendar& calendar, const Training& training);

}  // namespace emmsp::forecasting
