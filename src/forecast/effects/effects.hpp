// What the calendar, holidays and factors do to one series. Their effects are taken out of the
// history before the members see it, and put back into the forecast. Positions are the caller's.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/combination.hpp"
#include "emmsp/results.hpp"
#include "forecast/dates/date_effects.hpp"

namespace emmsp::forecasting {

/// A forecast's parts: these three, and then one for each factor.
enum PartIndex { base_part, calendar_part, holidays_part, first_factor_part };

/// What the regression made of one factor.
struct FactorUse {
  Factor::Fill fill = Factor::Fill::last;
  bool has_effect = false;
  int first_far = -1;  ///< The first coming position whose value lies past its bounds, or -1.
};

/// The effects that the regression found. They lie on top of those of recurring dates.
struct RegressedEffects {
  /// A position at or after the first origin.
  struct Coming {
    /// The next step's factors are not known at a forecast's last step, so it has its own change.
    float change_if_last = 0;
    float doubt = 0;        ///< In units.
    float doubt_share = 0;  ///< Of the ordinary value.
    float mean_gain = 1;
    std::int8_t closed_by = -1;  ///< The part that closes the series, if one does.
  };

  [[nodiscard]] bool empty() const { return changes.empty(); }

  bool multiplies = false;
  bool keeps_zeros = false;  ///< A 0 is an idle time, even if effects add.
  double unit = 1;
  /// For each position: the gain if effects multiply, and else what they add, in units.
  std::vector<float> changes;
  std::vector<bool> is_closed;  ///< Empty if the series never is.
  /// On sub-daily data with holidays, else empty: the mean effect of each position's day. As one
  /// more factor, it teaches the analog members how a holiday follows on from the day before.
  std::vector<float> holiday_factor;
  int first_coming = 0;
  std::vector<Coming> coming;
  /// If parts are wanted: for each coming position, the size of each, and then again for its being
  /// the last step.
  std::vector<float> part_sizes;
};

struct Effects {
  [[nodiscard]] bool empty() const { return regressed.empty() && dates.empty(); }

  /// Whether the series is closed at a position, or as good as closed.
  [[nodiscard]] bool hides(int position) const;

  /// The value as it would have been on an ordinary day, or NaN if the effects hide that.
  [[nodiscard]] double without(int position, double value) const;
  [[nodiscard]] double without_regressed(int position, double value) const;

  /// What an ordinary value of the history stands for.
  [[nodiscard]] double with(int position, double ordinary) const;

  /// For a coming position.
  [[nodiscard]] StepChange at(int position, bool is_last) const;

  /// Adds what each cause makes of a step's ordinary value to its part, `pitch` apart. The base is
  /// left to the caller. Needs `part_sizes`.
  void add_parts(int position, bool is_last, double ordinary, bool is_mean, double* parts,
                 std::size_t pitch) const;

  int training_end = 0;
  RegressedEffects regressed;
  DateEffects dates;
  std::vector<FactorUse> factors;  ///< Empty if there was no regression.
  /// If they are wanted. A factor's has no value yet, since only a second run can tell that.
  std::vector<Cause> causes;
};

}  // namespace emmsp::forecasting
