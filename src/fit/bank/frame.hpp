// The values that the bank reads for a request, and how they are brought to single precision.
#pragma once

#include <cmath>

#include "device/lanes.hpp"
#include "fit/bank/parameters.hpp"
#include "fit/board.hpp"

namespace emmsp::fit {

/// A request's points: means of blocks, or values less what the factors explain.
struct BankPoints {
  const device::StoredSeries& series;
  int start;
  int block;
  const double* effects;  ///< Of a unit of each factor; null without factors.

  [[nodiscard]] KOKKOS_FUNCTION double of_factors(int position) const {
    double sum = 0;
    for (int f = 0; effects != nullptr && f < series.factor_count; ++f) {
      sum += effects[f] * (series.factor(f)[position] - series.factor(f)[start]);
    }
    return sum;
  }

  /// With gaps filled and wild readings replaced.
  [[nodiscard]] KOKKOS_FUNCTION double repaired(int time) const {
    const double* values = series.values + start + time * block;
    if (block == 1) return values[0] - of_factors(start + time);
    double sum = 0;
    for (int i = 1; i < block; ++i) sum += values[i] - values[0];
    return values[0] + sum / block;
  }

  /// As it was read: NaN in a gap. A block is always taken as repaired.
  [[nodiscard]] KOKKOS_FUNCTION double reading(int time) const {
    return block == 1 ? series.readings[start + time] - of_factors(start + time) : repaired(time);
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_wild(int time) const {
    return block == 1 && series.readings[start + time] != series.values[start + time];
  }
};

/// The two scales that the bank runs on: the values, and their cube roots. Both start at 0.
struct Frame {
  double first = 0;
  double unit = 0;  ///< 0 while no point differs from the first, so that the forecast is exact.
  double lift = 0;  ///< Added before a root is taken, since roots are too steep near 0.
  bool has_roots = false;

  [[nodiscard]] KOKKOS_FUNCTION bool equals(const Frame& other) const {
    return unit == other.unit && lift == other.lift && has_roots == other.has_roots;
  }

  [[nodiscard]] KOKKOS_FUNCTION double plain(double value) const {
    return unit > 0 ? (value - first) / unit : 0;
  }
  [[nodiscard]] KOKKOS_FUNCTION double from_plain(double scaled) const {
    return first + scaled * unit;
  }

  /// The cube root relative to the first point's.
  [[nodiscard]] KOKKOS_FUNCTION double root_ratio(double value) const {
    return std::cbrt(device::larger(value + lift, 0.0) / (first + lift));
  }
  /// Near the first point, this scale agrees with the plain one.
  [[nodiscard]] KOKKOS_FUNCTION double per_root_ratio() const { return 3 * (first + lift) / unit; }
  [[nodiscard]] KOKKOS_FUNCTION double from_cubed_ratio(double cubed) const {
    return (first + lift) * device::larger(cubed, 0.0) - lift;
  }
};

/// Sees the points in order, and gives the frame for those seen so far. The frame must not depend
/// on later points, yet origins can share a pass only if their frames are equal. So the unit and
/// the lift are rounded to the first change times a power of two, and seldom change.
class FrameFinder {
 public:
  KOKKOS_FUNCTION void see(double value) {
    if (count_++ == 0) first_ = lowest_ = value;
    const double distance = std::fabs(value - first_);
    if (reference_ == 0) reference_ = distance;
    range_ = device::larger(range_, distance);
    lowest_ = device::smaller(lowest_, value);
    sum_ += value;
  }

  [[nodiscard]] KOKKOS_FUNCTION Frame frame() const {
    if (range_ == 0) return {first_};
    const double mean = sum_ / count_;
    const bool has_roots = lowest_ >= 0;
    const bool nears_zero = has_roots && lowest_ <= share_near_zero * mean;
    return {first_, rounded(range_, octaves_per_unit),
            nears_zero ? rounded(lift_share * mean, 1) : 0, has_roots};
  }

 private:
  /// Near `value`, and the reference times a power of two whose exponent is a multiple of `step`.
  [[nodiscard]] KOKKOS_FUNCTION double rounded(double value, int step) const {
    // Ratios of counts are often exactly halfway, where rounding errors must not decide.
    constexpr double under_half = 0.49;
    const double octaves = std::log2(value) - std::log2(reference_);
    return std::ldexp(reference_, step * static_cast<int>(std::floor(octaves / step + under_half)));
  }

  int count_ = 0;
  double first_ = 0;
  double lowest_ = 0;
  double sum_ = 0;
  double range_ = 0;
  double reference_ = 0;
};

}  // namespace emmsp::fit
