// The members' forecasts of each step, made into one.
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

/// It takes a vector of steps. Lanes past the last step hold nothing of meaning.
class Blend {
 public:
  KOKKOS_FORCEINLINE_FUNCTION Blend(const TrialForecasts& view, const CurrentForecasts& current,
                                    const MemberWeights& weights, int first)
      : view_(view), current_(current), first_(first) {
    weights.for_each_at(first, [&](int m, const Steps& weight) { shares_[m] = weight; });
    find_heaviest();
    unit_ = mean_half_width();
  }

  /// The trials judge a member by its past. This judges the forecast itself: one that is vaguer
  /// than the others' counts for less.
  KOKKOS_FUNCTION void favour_the_sure() {
    reweigh(unit_ > 0, [&](int m) {
      return shares_[m] / device::square_root(least_width_share + width(m) / (2 * unit_));
    });
  }

  KOKKOS_FUNCTION void drop_traces() {
    reweigh(Steps{} < 1,
            [&](int m) { return device::larger(shares_[m] - negligible_share, Steps{}); });
  }

  /// An average of members that know of a peak and members that do not is right for neither.
  KOKKOS_FUNCTION void favour_those_with_the_peak() {
    // Rare sales all look like peaks, and meet at some phase by chance.
    if (view_.task.is_sparse) return;
    RecurringPeak peaks[step_lanes];
    bool has_peak = false;
    for (int i = 0; i < step_lanes && first_ + i < view_.task.steps; ++i) {
      peaks[i] = RecurringPeak::at(view_.series, view_.task, first_ + i, device::lane(unit_, i));
      has_peak = has_peak || peaks[i].height != 0;
    }
    if (!has_peak) return;
    const Steps value = device::lanes_from<double>([&](int i) { return peaks[i].value; });
    const Steps height = device::lanes_from<double>([&](int i) { return peaks[i].height; });
    // The share of the peak that a member's forecast falls short of.
    const auto missed = [&](int m) {
      return device::larger((value - quantile(m, median_knot)) / height, Steps{});
    };
    Steps least = device::splat(+device::infinity);
    for_each_member(
        [&](int m) { least = shares_[m] > 0 ? device::smaller(least, missed(m)) : least; });
    reweigh(height != 0, [&](int m) {
      const Steps excess = (missed(m) - least) / tolerated_miss;
      return shares_[m] * device::exponential(-excess * excess);
    });
    unit_ = mean_half_width();
  }

  /// After a fresh level shift the other members still see the old level, and the trials cannot
  /// know that yet.
  KOKKOS_FUNCTION void yield_to_shift() {
    if (current_.shifted < 0) return;
    for_each_member([&](int m) {
      shares_[m] =
          (1 - current_.belief) * shares_[m] + (m == current_.shifted ? current_.belief : 0);
    });
    find_heaviest();
  }

  /// Averages the quantiles. That alone would ignore how far the members disagree, so their
  /// medians' scatter is added as an independent error, and their own spreads trimmed to make room.
  KOKKOS_FUNCTION void write_knots(Steps* knots) const {
    const Steps median = average([&](int m) { return quantile(m, median_knot); });
    const Steps scatter = average([&](int m) {
      const Steps apart = quantile(m, median_knot) - median;
      return apart * apart;
    });
    for (int knot = 0; knot < knot_count; ++knot) {
      const Steps own =
          own_spread_share * (average([&](int m) { return quantile(m, knot); }) - median);
      const Steps added = scatter * (knot_deviate(knot) * knot_deviate(knot) / knot_variance);
      const Steps apart = device::square_root(own * own + added);
      knots[knot] = knot == median_knot ? median : median + (knot < median_knot ? -apart : apart);
    }
    if (current_.undecided >= 0) hold_both_levels(knots);
  }

  [[nodiscard]] KOKKOS_FUNCTION Steps mean() const {
    return average(
        [&](int m) { return view_.bounded(device::load(&current_.slots[m].mean(first_))); });
  }

  KOKKOS_FUNCTION void add_shares_to(double* totals) const {
    const auto is_step = steps_from(first_) < static_cast<double>(view_.task.steps);
    for_each_member(
        [&](int m) { totals[m] += device::sum_of_lanes<double>(is_step ? shares_[m] : Steps{}); });
  }

 private:
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_member(const Visit& visit) const {
    for (int m = current_.first; m < view_.members; ++m) {
      if (current_.slots[m].data != nullptr) visit(m);
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Steps quantile(int member, int knot) const {
    return view_.quantile<Steps>(current_.slots[member], current_.stretches[member], knot, first_);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Steps width(int member) const {
    return quantile(member, knot_count - 2) - quantile(member, 1);
  }

  [[nodiscard]] KOKKOS_FUNCTION Steps mean_half_width() const {
    return average([&](int m) { return width(m); }) / 2 +
           least_scale_of_change * view_.task.support.usual_change;
  }

  /// In the lanes where it `applies`, gives each member a share in proportion to `weight`.
  template <class Mask, class Weight>
  KOKKOS_FORCEINLINE_FUNCTION void reweigh(const Mask& applies, const Weight& weight) {
    Steps total{};
    for_each_member([&](int m) { total += shares_[m] = applies ? weight(m) : shares_[m]; });
    for_each_member([&](int m) { shares_[m] = applies ? shares_[m] / total : shares_[m]; });
    find_heaviest();
  }

  /// An average of quantiles lies between two levels, and may hold neither.
  KOKKOS_FUNCTION void hold_both_levels(Steps* knots) const {
    const Slot slot = current_.slots[current_.undecided];
    const Steps median = device::load(&slot.quantile(median_knot, first_));
    const double margin = level_margin * (slot.to_higher_level() - slot.to_lower_level());
    for (int knot = 0; knot < 2; ++knot) {
      const double beyond = margin * knot_deviate(knot);
      Steps& upper = knots[knot_count - 1 - knot];
      knots[knot] = device::smaller(knots[knot], median + slot.to_lower_level() + beyond);
      upper = device::larger(upper, median + slot.to_higher_level() - beyond);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void find_heaviest() {
    Steps most = device::splat(-1.0);
    heaviest_ = device::splat<double>(current_.first);
    for_each_member([&](int m) {
      heaviest_ = shares_[m] > most ? device::splat<double>(m) : heaviest_;
      most = device::larger(shares_[m], most);
    });
  }

  /// Measured from the heaviest member's value, so that members that agree give exactly theirs.
  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION Steps average(const Value& value) const {
    Steps base{};
    for_each_member([&](int m) { base = heaviest_ == static_cast<double>(m) ? value(m) : base; });
    Steps sum{};
    for_each_member([&](int m) { sum += shares_[m] * (value(m) - base); });
    return base + sum;
  }

  const TrialForecasts& view_;
  const CurrentForecasts& current_;
  int first_;
  Steps heaviest_{};  ///< That member's number.
  Steps unit_{};      ///< The members' mean half-width, by the trials' weights and any peak.
  Steps shares_[most_members];
};

}  // namespace emmsp::fit
