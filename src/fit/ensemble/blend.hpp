// The members' forecasts of one step, made into one.
#pragma once

#include <cmath>

#include "fit/ensemble/peaks.hpp"
#include "fit/ensemble/weights.hpp"

namespace emmsp::fit {

/// The members' forecasts from a combination's own origin.
struct CurrentForecasts {
  Slot slots[most_members];
  double stretches[most_members];
  int first = -1;    ///< The first member that has a forecast.
  int shifted = -1;  ///< The one most sure of a level shift.
  double belief = 0;
  int undecided = -1;  ///< One that cannot tell yet whether the level has shifted.
};

class Blend {
 public:
  KOKKOS_FUNCTION Blend(const TrialForecasts& view, const CurrentForecasts& current,
                        const MemberWeights& weights, int step)
      : view_(view), current_(current), step_(step) {
    const double place = weights.place_of(step);
    for_each_member([&](int m) { shares_[m] = weights.at(m, place); });
    find_heaviest();
    measure_unit();
  }

  /// The trials judge a member by its past. This judges the forecast itself: one that is vaguer
  /// than the others' counts for less.
  KOKKOS_FUNCTION void favour_the_sure() {
    if (unit_ <= 0) return;
    reweigh(
        [&](int m) { return shares_[m] / std::sqrt(least_width_share + width(m) / (2 * unit_)); });
  }

  KOKKOS_FUNCTION void drop_traces() {
    reweigh([&](int m) { return device::larger(shares_[m] - negligible_share, 0.0); });
  }

  /// An average of members that know of a peak and members that do not is right for neither.
  KOKKOS_FUNCTION void favour_those_with_the_peak() {
    // Rare sales all look like peaks, and meet at some phase by chance.
    if (view_.task.is_sparse) return;
    const auto peak = RecurringPeak::at(view_.series, view_.task, step_, unit_);
    if (peak.height == 0) return;
    const auto missed = [&](int m) { return peak.missed_by(quantile(m, median_knot)); };
    double least = device::infinity;
    for_each_member([&](int m) {
      if (shares_[m] > 0) least = device::smaller(least, missed(m));
    });
    reweigh([&](int m) {
      const double excess = (missed(m) - least) / tolerated_miss;
      return shares_[m] * std::exp(-excess * excess);
    });
    measure_unit();
  }

  /// After a fresh level shift the other members still see the old level, and the trials cannot
  /// know that yet.
  KOKKOS_FUNCTION void yield_to_shift() {
    for_each_member([&](int m) {
      shares_[m] =
          (1 - current_.belief) * shares_[m] + (m == current_.shifted ? current_.belief : 0);
    });
    find_heaviest();
  }

  /// Averages the quantiles. That alone would ignore how far the members disagree, so their
  /// medians' scatter is added as an independent error, and their own spreads trimmed to make room.
  KOKKOS_FUNCTION void write_knots(double* knots) const {
    const double median = average([&](int m) { return quantile(m, median_knot); });
    const double scatter = average([&](int m) {
      const double apart = quantile(m, median_knot) - median;
      return apart * apart;
    });
    for (int knot = 0; knot < knot_count; ++knot) {
      const double own =
          own_spread_share * (average([&](int m) { return quantile(m, knot); }) - median);
      const double added = scatter / knot_variance * knot_deviate(knot) * knot_deviate(knot);
      knots[knot] = median + (knot < median_knot ? -1 : 1) * std::sqrt(own * own + added);
    }
    if (current_.undecided >= 0) hold_both_levels(knots);
  }

  [[nodiscard]] KOKKOS_FUNCTION double mean() const {
    return average([&](int m) { return view_.bounded(current_.slots[m].mean(step_)); });
  }

  KOKKOS_FUNCTION void add_shares_to(double* totals) const {
    for_each_member([&](int m) { totals[m] += shares_[m]; });
  }

 private:
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_member(const Visit& visit) const {
    for (int m = current_.first; m < view_.members; ++m) {
      if (current_.slots[m].data != nullptr) visit(m);
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double quantile(int member, int knot) const {
    return view_.quantile(current_.slots[member], current_.stretches[member], knot, step_);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double width(int member) const {
    return quantile(member, knot_count - 2) - quantile(member, 1);
  }

  KOKKOS_FORCEINLINE_FUNCTION void measure_unit() {
    unit_ = average([&](int m) { return width(m); }) / 2 +
            least_scale_of_change * view_.task.support.usual_change;
  }

  /// Gives each member a share in proportion to `weight`.
  template <class Weight>
  KOKKOS_FORCEINLINE_FUNCTION void reweigh(const Weight& weight) {
    double total = 0;
    for_each_member([&](int m) { total += shares_[m] = weight(m); });
    for_each_member([&](int m) { shares_[m] /= total; });
    find_heaviest();
  }

  /// An average of quantiles lies between two levels, and may hold neither.
  KOKKOS_FUNCTION void hold_both_levels(double* knots) const {
    const Slot slot = current_.slots[current_.undecided];
    const double median = slot.quantile(median_knot, step_);
    const double margin = level_margin * (slot.to_higher_level() - slot.to_lower_level());
    for (int knot = 0; knot < 2; ++knot) {
      const double beyond = margin * knot_deviate(knot);
      double& upper = knots[knot_count - 1 - knot];
      knots[knot] = device::smaller(knots[knot], median + slot.to_lower_level() + beyond);
      upper = device::larger(upper, median + slot.to_higher_level() - beyond);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void find_heaviest() {
    heaviest_ = current_.first;
    for_each_member([&](int m) { heaviest_ = shares_[m] > shares_[heaviest_] ? m : heaviest_; });
  }

  /// Measured from the heaviest member's value, so that members that agree give exactly theirs.
  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION double average(const Value& value) const {
    const double base = value(heaviest_);
    double sum = 0;
    for_each_member([&](int m) { sum += shares_[m] * (value(m) - base); });
    return base + sum;
  }

  const TrialForecasts& view_;
  const CurrentForecasts& current_;
  int step_;
  int heaviest_ = 0;
  double unit_ = 0;  ///< The members' mean half-width, by the trials' weights and any peak.
  double shares_[most_members];
};

}  // namespace emmsp::fit
