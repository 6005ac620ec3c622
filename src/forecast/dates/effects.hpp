// What holidays, recurring dates and flagged events do to a series. Their effects are taken out of
// the history before the members see it, and put back into the forecast.
#pragma once

#include <span>
#include <vector>

#include "calendar/holidays.hpp"
#include "core/combination.hpp"
#include "emmsp/results.hpp"
#include "forecast/series/input.hpp"

namespace emmsp::forecasting {

/// Positions are the caller's.
struct Effects {
  [[nodiscard]] bool empty() const { return sizes.empty(); }
  [[nodiscard]] bool touches(int position) const { return !empty() && sizes[position] != 0; }
  [[nodiscard]] StepChange at(int position) const;

  /// The value as it would have been on an ordinary day.
  [[nodiscard]] double without(int position, double value) const;

  /// If all values have one sign, effects multiply the value plus `lift`, and their sizes are
  /// logarithms. The lift keeps zeros finite. Otherwise effects add, in units of `unit`. Both have
  /// the sign of the first value, so that a negated series has the same sizes.
  bool multiplies = false;
  double lift = 0;
  double unit = 1;
  std::vector<double> sizes;
  std::vector<float> widenings;
  std::vector<Cause> causes;
  /// For listed holidays on fine data, else empty: each point's day's effect, as one more factor.
  /// From it the analog members learn how a holiday follows on from the day before.
  std::vector<double> factor;
};

/// What there is to look for.
struct Calendar {
  explicit Calendar(const Options& options)
      : holidays(options.holidays, options.events),
        has_holidays(!options.holidays.empty() || !options.events.empty()),
        learns_dates(options.learn_dates) {}

  calendar::Holidays holidays;
  bool has_holidays;
  bool learns_dates;
};

/// Effects are learnt afresh only now and then, so that a backtest's neighbouring origins have the
/// same history, and can share their trials.
class EffectFinder {
 public:
  /// The series' real values start at `begin`. `period` is 1 if it has none.
  EffectFinder(const Input& input, const Calendar& calendar, int begin, int period);

  /// Whether any origin could have effects.
  [[nodiscard]] bool has_work() const { return uses_dates_ || input_.factor_count() > 0; }

  /// Where the values end from which an origin's effects are learnt. It never lies after the
  /// origin.
  [[nodiscard]] int training_end(int origin) const;

  /// Throws Error unless the holidays are known for all that `find` would read and forecast.
  void require_holidays(int training_end, int end) const;

  /// For the positions before `end`.
  [[nodiscard]] Effects find(int training_end, int end) const;

 private:
  [[nodiscard]] int training_begin(int training_end) const;

  const Input& input_;
  const Calendar& calendar_;
  int begin_;
  int lag_;  ///< Between points that are alike: a week, or else a period.
  bool uses_dates_;
};

}  // namespace emmsp::forecasting
