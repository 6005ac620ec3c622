// A forecast of one number, and the sum of several such forecasts.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "core/distribution.hpp"

namespace emmsp::plan {

/// Between and beyond its knots it has the shape that the library's quantiles have.
struct Distribution {
  double mean = 0;
  std::array<double, knot_count> knots{};
  double lowest = 0;
  double highest = 0;

  static Distribution exactly(double value);

  [[nodiscard]] double median() const { return knots[median_knot]; }
  [[nodiscard]] double within(double value) const {
    return std::max(lowest, std::min(value, highest));
  }
  [[nodiscard]] double quantile(double probability) const;
  [[nodiscard]] double chance_above(double value) const;
  [[nodiscard]] double chance_below(double value) const { return scaled(-1).chance_above(-value); }

  /// The mean that the knots imply, for a forecast whose own is not known.
  [[nodiscard]] double mean_of_knots() const;
  [[nodiscard]] double deviation() const;

  /// That of factor * x + offset.
  [[nodiscard]] Distribution scaled(double factor, double offset = 0) const;
};

/// All that the sum of many forecasts needs of them. Each member is a plain sum over the terms.
struct DistributionSum {
  Distribution in_step{};  ///< What the sum would be if all terms erred as one.
  double deviations = 0;
  double variances = 0;
  double log_on_floor = 0;  ///< Of the chance that independent terms would all lie on their floors.

  void add(const Distribution& term);

  /// `correlation` is the mean one between the errors of two terms.
  [[nodiscard]] Distribution total(double correlation) const;
};

}  // namespace emmsp::plan
