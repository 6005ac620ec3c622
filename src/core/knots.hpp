// A distribution between and beyond its knots. The kernels and the plans' host code share this.
#pragma once

#include "core/distribution.hpp"

namespace emmsp {

inline constexpr int last_knot = knot_count - 1;

/// The quantile at a deviate of the knots' t. It interpolates between the knots, and past the outer
/// ones continues their line from the median.
constexpr double quantile_at(const double* knots, double deviate) {
  const double size = deviate < 0 ? -deviate : deviate;
  if (size >= knot_deviate(last_knot)) {
    const double outer = knots[deviate < 0 ? 0 : last_knot];
    return outer + (size / knot_deviate(last_knot) - 1) * (outer - knots[median_knot]);
  }
  int low = 0;
  while (knot_deviate(low + 1) <= deviate) ++low;
  const double share = (deviate - knot_deviate(low)) / (knot_deviate(low + 1) - knot_deviate(low));
  const double value = knots[low] + share * (knots[low + 1] - knots[low]);
  return value < knots[low + 1] ? value : knots[low + 1];
}

/// The quantile at which the standard normal distribution has the given one. The knots lie `pitch`
/// apart.
constexpr double quantile_at_normal(const double* knots, int pitch, double normal) {
  const int side = normal < 0 ? -1 : 1;
  const double size = side * normal;
  int out = 0;
  for (int i = 1; i < median_knot; ++i) out += size > knot_normal_deviate(median_knot + i) ? 1 : 0;
  const double inner = knots[(median_knot + side * out) * pitch];
  const double outer = knots[(median_knot + side * (out + 1)) * pitch];
  const double from = knot_normal_deviate(median_knot + out);
  const double to = knot_normal_deviate(median_knot + out + 1);
  return inner + (size - from) / (to - from) * (outer - inner);
}

/// Score: the correlations between steps or series are only estimates, so a sum's distribution has
/// a sharper peak and longer tails than they give. Its deciles and outer knots move from the median
/// by these factors.
inline constexpr double sum_decile_scale = 0.94;
inline constexpr double sum_tail_scale = 1.14;
/// Score: above a floor, an error in the level multiplies all steps, so their sum keeps a skew that
/// adding would average away. An upper knot of a long sum gains this share of its relative
/// distance.
inline constexpr double sum_skew = 0.55;

/// Gives a sum over steps that peak and that skew. Its tails have been lengthened already.
constexpr void shape_sum_of_steps(double* knots, int steps, double lowest) {
  const double median = knots[median_knot];
  const double height = median - lowest;
  const double skew = sum_skew * (steps - 1) / steps;
  for (int knot = 0; knot < knot_count; ++knot) {
    double distance = (knots[knot] - median) * (knot % last_knot == 0 ? 1 : sum_decile_scale);
    if (distance > 0) distance *= 1 + skew * (distance < height ? distance / height : 1);
    knots[knot] = median + distance;
  }
}

}  // namespace emmsp
