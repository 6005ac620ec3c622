// What recurring dates do to a series.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "core/combination.hpp"
#include "emmsp/results.hpp"
#include "forecast/series/input.hpp"
#include "forecast/series/values.hpp"

namespace emmsp::forecasting {

/// Positions are the caller's.
struct DateEffects {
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
  /// By position, where a date may or may not fall: the size that it would then gain or lose.
  std::map<int, double> other_outcomes;
};

/// Learns from `values`, which stand in for the input's first ones, and gives the effects over
/// `range`. The input's times must repeat from week to week. A series that `keeps_holidays` is
/// likely to have other dates too. Each date is added to `causes`, unless that is null.
DateEffects find_date_effects(const Input& input, std::span<const double> values,
                              PositionRange range, bool keeps_holidays, std::vector<Cause>* causes);

}  // namespace emmsp::forecasting
