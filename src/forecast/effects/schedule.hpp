// When effects are learnt afresh. That is only now and then, so that a backtest's neighbouring
// origins have the same history, and can share their trials. A forecast follows the same rule.
#pragma once

#include <cstdint>
#include <vector>

#include "forecast/dates/calendar.hpp"
#include "forecast/effects/training.hpp"

namespace emmsp::forecasting {

/// Of so many steps, the latest ones that wait to be learnt from. `cycle` is a week in steps, or
/// without one a period.
std::int64_t steps_waiting(std::int64_t steps, std::int64_t cycle, bool has_factors);

/// The positions of a factor's first few changes from `begin` on. Its first events are all that is
/// known of it, so they must not wait.
std::vector<int> first_changes(const FactorInput& factor, PositionRange range);

/// The values that a regression may read before `end`: no zeros from before a launch.
PositionRange history_before(const Input& input, int end);

/// Whether the values add something up, as a meter's readings do. The calendar acts on their
/// changes, and not on them.
bool is_meter(const Input& input, PositionRange history);

class EffectSchedule {
 public:
  /// The series' history starts at `begin`. `period` is 1 if it has none.
  EffectSchedule(const Input& input, const Calendar& calendar, int begin, int period);

  [[nodiscard]] bool uses_dates() const { return uses_dates_; }
  [[nodiscard]] bool uses_holidays() const { return uses_holidays_; }
  /// Whether it has a regression even without a pool.
  [[nodiscard]] bool regresses_alone() const { return regresses_alone_; }

  /// Where the values end from which an origin's effects are learnt. It never lies after the
  /// origin.
  [[nodiscard]] int training_end(int origin) const;

 private:
  const Input* input_;
  int begin_;
  int cycle_;
  bool uses_dates_;
  bool uses_holidays_;
  bool watches_jumps_;
  bool regresses_alone_;
  bool has_past_factor_ = false;
  std::vector<int> changes_;
};

}  // namespace emmsp::forecasting
