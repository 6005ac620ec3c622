// How a series' points lie in time, and which of them its effects are learnt from.
#pragma once

#include <span>

#include "forecast/dates/calendar.hpp"
#include "forecast/series/input.hpp"
#include "forecast/series/values.hpp"

namespace emmsp::forecasting {

struct TimeScale {
  TimeScale() = default;
  explicit TimeScale(const Input& input);

  [[nodiscard]] bool has_times() const { return step != 0; }
  [[nodiscard]] bool is_sub_daily() const { return has_times() && step < calendar::one_day; }
  [[nodiscard]] bool is_daily() const { return step == calendar::one_day; }
  /// Whether a step is short enough for a holiday to move from one to another.
  [[nodiscard]] bool takes_holidays() const {
    return has_times() && months <= 3 && steps_in_year() > 3;
  }
  [[nodiscard]] bool uses_holidays(const Calendar& calendar) const {
    return calendar.has_holidays && takes_holidays();
  }
  /// With closed times, this counts the closed steps too.
  [[nodiscard]] double steps_in_year() const;

  calendar::Stamp step = 0;  ///< Its usual length, or 0 without times.
  int months = 0;            ///< In a step, or 0 unless steps are whole months.
  int week = 0;              ///< In points, or 0 unless the times repeat from week to week.
  double day = 0;            ///< In points, on average.
};

struct Training {
  Training() = default;
  /// From the latest part of `history`. `own_period` serves a series whose times show none.
  Training(const Input& series, PositionRange history, int own_period, const Calendar& calendar);

  [[nodiscard]] bool has_seen_year() const;
  /// The points that the filter's level remembers.
  [[nodiscard]] double memory() const;

  const Input* input = nullptr;
  TimeScale scale;
  PositionRange range;
  int period = 1;  ///< Of the filter's season, in points.
};

/// The rows of a training's table: every so many points, ending with the last.
struct TableRows {
  TableRows(const Training& training, int width);

  [[nodiscard]] int position(int row) const { return first + row * stride; }

  int first = 0;
  int stride = 1;
  int count = 0;
  int period = 1;  ///< In rows.
};

/// Maps a series' values to a scale on which effects add, and on which its size is about 1.
class Response {
 public:
  Response() = default;
  /// NaN and infinities are skipped.
  Response(std::span<const double> values, const TimeScale& scale);

  /// Whether there was nothing but zeros, or on an adding scale one value, to go by.
  [[nodiscard]] bool is_degenerate() const { return unit_ == 0; }
  [[nodiscard]] bool multiplies() const { return multiplies_; }
  [[nodiscard]] double unit() const { return unit_; }

  /// NaN for a missing value.
  [[nodiscard]] float of(double value) const;

  /// The logarithm of the factor by which an effect multiplies, or else what it adds in units.
  [[nodiscard]] double size_of(double effect) const {
    return multiplies_ ? (1 + lift_) * effect : effect;
  }

 private:
  bool multiplies_ = false;
  double unit_ = 0;  ///< It has the sign of most values, so a negated series has the same effects.
  double lift_ = 0;
  double centre_ = 0;
};

/// The factor for a size that multiplies. It reaches 0 where the scale's logarithm sees a 0.
double gain_of(double size);

}  // namespace emmsp::forecasting
