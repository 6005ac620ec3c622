// From a distribution's knots to the quantiles that the user gets.
#pragma once

#include <cmath>

#include "core/combination.hpp"
#include "core/knots.hpp"
#include "device/lanes.hpp"
#include "device/space.hpp"
#include "fit/ensemble/parameters.hpp"

namespace emmsp::fit {

/// Keeps the knots in order, and no closer to the median than `least_scale` would put them.
KOKKOS_INLINE_FUNCTION void keep_apart(double* knots, double least_scale) {
  const double median = knots[median_knot];
  for (int out = 1; out <= median_knot; ++out) {
    const double least = least_scale * knot_deviate(median_knot + out);
    double& above = knots[median_knot + out];
    double& below = knots[median_knot - out];
    above = device::larger(device::larger(above, median + least), knots[median_knot + out - 1]);
    below = device::smaller(device::smaller(below, median - least), knots[median_knot - out + 1]);
  }
}

KOKKOS_FORCEINLINE_FUNCTION double within(const Support& support, double value) {
  return device::larger(support.lowest, device::smaller(value, support.highest));
}

/// Writes the point forecast and then the quantiles, `pitch` apart, with the caller's sign. The
/// quantiles of counts are counts. Members can agree on one number, as on 0 for a rare sale, but a
/// series that has varied may vary again, so its intervals keep some width.
KOKKOS_INLINE_FUNCTION void write_quantiles(const Combination& task, const Support& support,
                                            double* knots, double mean,
                                            const device::Array<double>& deviates, double* first,
                                            std::int64_t pitch) {
  // Where some members expect a rare sale, their average is a small part of one.
  const double grain = support.grain / support.grain_parts;
  if (task.is_sparse && knots[knot_count - 1] > least_share_of_sale * grain) {
    knots[knot_count - 1] = device::larger(knots[knot_count - 1], grain);
  }
  for (int knot = 0; knot < knot_count; ++knot) {
    if (support.grain > 0) {
      knots[knot] = std::round(knots[knot] * support.grain_parts / support.grain) * support.grain /
                    support.grain_parts;
    }
    knots[knot] = within(support, knots[knot]);
  }
  const double rounding =
      support.usual_change > 0 ? least_scale_of_value * std::fabs(knots[median_knot]) : 0;
  keep_apart(knots, least_scale_of_change * support.usual_change + rounding);
  // Means have weights of their own. Only rare, large values can truly put one outside the
  // interval.
  if (task.gives_mean && !(task.is_sparse && knots[median_knot] == 0)) {
    knots[0] = device::smaller(knots[0], mean);
    knots[knot_count - 1] = device::larger(knots[knot_count - 1], mean);
  }
  const double sign = support.is_negated ? -1 : 1;
  first[0] = sign * (task.gives_mean ? mean : knots[median_knot]);
  for (int i = 0; i < static_cast<int>(deviates.size()); ++i) {
    double value = within(support, quantile_at(knots, sign * deviates(i)));
    if (support.surely_monotone && (value - support.last) * support.direction < 0)
      value = support.last;
    first[(i + 1) * pitch] = sign * value;
  }
}

}  // namespace emmsp::fit
