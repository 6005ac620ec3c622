// The k-th largest of an array, found by a team without moving or sorting anything.
#pragma once

#include <limits>

#include "device/team.hpp"

namespace emmsp::device {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// A value that the functions below leave out.
inline constexpr double absent = -infinity;

/// How one thread's values lie about a pivot.
struct Split {
  int above = 0;
  double least_above = infinity;
  double greatest_below = absent;  ///< Or equal to the pivot.
};

KOKKOS_INLINE_FUNCTION Split split_at(const Team& team, const double* values, int count,
                                      double pivot) {
  constexpr int width = lane_count<double>;
  const Lanes<double> none_above = splat(+infinity);
  const Lanes<double> none_below = splat(+absent);
  Lanes<double> above{};
  Lanes<double> least = none_above;
  Lanes<double> greatest = none_below;
  for_each(team, count / width, [&](int vector) {
    const Lanes<double> value = load(values + vector * width);
    above = value > pivot ? above + 1.0 : above;
    least = smaller(value > pivot ? value : none_above, least);
    greatest = larger(value > pivot ? none_below : value, greatest);
  });

  Split split;
  for (int i = 0; i < width; ++i) {
    split.above += static_cast<int>(lane(above, i));
    split.least_above = smaller(split.least_above, lane(least, i));
    split.greatest_below = larger(split.greatest_below, lane(greatest, i));
  }
  for (int i = count - count % width; i < count; ++i) {
    const bool is_above = values[i] > pivot;
    split.above += is_above ? 1 : 0;
    split.least_above = smaller(split.least_above, is_above ? values[i] : +infinity);
    split.greatest_below = larger(split.greatest_below, is_above ? +absent : values[i]);
  }
  return split;
}

/// The number and the range of the values that are not `absent`.
struct Extent {
  int count;
  double least;
  double greatest;
};

KOKKOS_INLINE_FUNCTION Extent extent_of(const Team& team, const double* values, int count) {
  const Split present = split_at(team, values, count, absent);
  return {team_sum(team, present.above), team_min(team, present.least_above),
          team_max(team, split_at(team, values, count, infinity).greatest_below)};
}

/// For k in [1, extent.count]. It bisects the range of values, and moves each new bound to the
/// nearest value that occurs. So data with many ties takes few steps.
KOKKOS_INLINE_FUNCTION double kth_largest(const Team& team, const double* values, int count,
                                          const Extent& extent, int k) {
  if (k == 1) return extent.greatest;
  if (k == extent.count) return extent.least;
  double low = extent.least;
  double high = extent.greatest;
  while (low < high) {
    const double middle = low + (high - low) / 2;
    const Split split = split_at(team, values, count, middle < high ? middle : low);
    const int above = team_sum(team, split.above);
    if (above >= k) {
      low = team_min(team, split.least_above);
      if (above == k) return low;
    } else {
      high = team_max(team, split.greatest_below);
      if (above == k - 1) return high;
    }
  }
  return low;
}

/// Each thread ranks every value for itself, which for a few is quicker than to bisect together.
KOKKOS_INLINE_FUNCTION double median_of_few(const double* values, int count) {
  int present = 0;
  for (int i = 0; i < count; ++i) present += values[i] != absent ? 1 : 0;
  double lower = absent;
  double upper = absent;
  for (int i = 0; i < count; ++i) {
    int at_least = 0;
    for (int j = 0; j < count; ++j) at_least += values[j] >= values[i] ? 1 : 0;
    lower = larger(lower, 2 * at_least > present ? values[i] : +absent);
    upper = larger(upper, 2 * at_least >= present ? values[i] : +absent);
  }
  return lower == upper ? lower : (lower + upper) / 2;
}

/// At least one value must be present.
KOKKOS_INLINE_FUNCTION double median(const Team& team, const double* values, int count) {
  constexpr int few = 10;
  if (count <= few) return median_of_few(values, count);
  const Extent extent = extent_of(team, values, count);
  const int middle = extent.count / 2 + 1;
  const double lower = kth_largest(team, values, count, extent, middle);
  if (extent.count % 2 == 1) return lower;
  const Split split = split_at(team, values, count, lower);
  if (team_sum(team, split.above) < middle - 1) return lower;
  return (lower + team_min(team, split.least_above)) / 2;
}

}  // namespace emmsp::device
