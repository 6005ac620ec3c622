// From a distribution's knots to the quantiles that the user gets.
#pragma once

#include <cmath>

#include "core/distribution.hpp"
#include "device/lanes.hpp"
#include "device/space.hpp"
#include "fit/ensemble/parameters.hpp"

namespace emmsp::fit {

/// Interpolates between the knots, and past the outer ones continues their line from the median.
KOKKOS_INLINE_FUNCTION double quantile_at(const double* knots, double deviate) {
  constexpr int last = knot_count - 1;
  const double median = knots[median_knot];
  if (std::fabs(deviate) >= knot_deviate(last)) {
    const double outer = knots[deviate < 0 ? 0 : last];
    return outer + (std::fabs(deviate) / knot_deviate(last) - 1) * (outer - median);
  }
  int low = 0;
  while (knot_deviate(low + 1) <= deviate) ++low;
  const double share = (deviate - knot_deviate(low)) / (knot_deviate(low + 1) - knot_deviate(low));
  return device::smaller(knots[low] + share * (knots[low + 1] - knots[low]), knots[low + 1]);
}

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

/// What the values of a series can be.
struct Domain {
  double lowest;
  double highest;
  double usual_change;
  bool is_whole;
};

/// Writes the median and then the quantiles, `pitch` apart. The quantiles of counts are counts.
/// Members can agree on one number, as on 0 for a rare sale, but a series that has varied may vary
/// again, so its intervals keep some width.
KOKKOS_INLINE_FUNCTION void write_quantiles(double* knots, const Domain& domain,
                                            const device::Array<double>& deviates, double* first,
                                            std::int64_t pitch) {
  for (int knot = 0; knot < knot_count; ++knot) {
    if (domain.is_whole) knots[knot] = std::round(knots[knot]);
    knots[knot] = device::larger(domain.lowest, device::smaller(knots[knot], domain.highest));
  }
  const double rounding =
      domain.usual_change > 0 ? least_scale_of_value * std::fabs(knots[median_knot]) : 0;
  keep_apart(knots, least_scale_of_change * domain.usual_change + rounding);
  first[0] = knots[median_knot];
  for (int i = 0; i < static_cast<int>(deviates.size()); ++i) {
    first[(i + 1) * pitch] = quantile_at(knots, deviates(i));
  }
}

}  // namespace emmsp::fit
