// The values that the bank reads for a request, and how they are brought to single precision.
#pragma once

#include <cmath>

#include "device/lane_math.hpp"
#include "fit/bank/parameters.hpp"
#include "fit/slot_table.hpp"

namespace emmsp::fit {

/// A request's points: values, or means of blocks of them.
struct BankPoints {
  const device::StoredSeries& series;
  int start;
  int block;

  /// With gaps filled and wild readings replaced.
  [[nodiscard]] KOKKOS_FUNCTION double repaired(int time) const {
    const double* values = series.values + start + time * block;
    if (block == 1) return values[0];
    double sum = 0;
    for (int i = 1; i < block; ++i) sum += values[i] - values[0];
    return values[0] + sum / block;
  }

  /// As it was read: NaN in a gap. A block is always taken as repaired.
  [[nodiscard]] KOKKOS_FUNCTION double reading(int time) const {
    return block == 1 ? series.readings[start + time] : repaired(time);
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_wild(int time) const {
    return block == 1 && series.readings[start + time] != series.values[start + time];
  }
};

/// The scales that the bank runs on: the values, their cube roots and their logarithms.
enum BankScale { plain_scale, root_scale, log_scale, most_scales };

/// Each scale is 0 at the first point, and has the plain one's slope there.
struct BankFrame {
  double first = 0;
  double unit = 0;  ///< 0 while no point differs from the first, so that the forecast is exact.
  double lift = 0;  ///< Added before a root is taken, since roots are too steep near 0.
  int scales = 1;   ///< The first so many are in use.
  double lowest = 0;
  double highest = 0;

  /// Whether a pass in one frame serves the other too.
  [[nodiscard]] KOKKOS_FUNCTION bool equals(const BankFrame& other) const {
    return unit == other.unit && lift == other.lift && scales == other.scales;
  }

  [[nodiscard]] KOKKOS_FUNCTION double plain(double value) const {
    return unit > 0 ? (value - first) / unit : 0;
  }
  [[nodiscard]] KOKKOS_FUNCTION Steps from_plain(const Steps& scaled) const {
    return first + scaled * unit;
  }

  /// The logarithm of the cube root relative to the first point's.
  [[nodiscard]] KOKKOS_FUNCTION double log_root_ratio(double value) const {
    return std::log(device::larger(value + lift, 0.0) / (first + lift)) / 3;
  }
  [[nodiscard]] KOKKOS_FUNCTION double per_root_ratio() const { return 3 * (first + lift) / unit; }
  [[nodiscard]] KOKKOS_FUNCTION Steps from_cubed_ratio(const Steps& cubed) const {
    return (first + lift) * device::larger(cubed, Steps{}) - lift;
  }

  /// The logarithm relative to the first point's. Only an outlier can be 0 or less.
  [[nodiscard]] KOKKOS_FUNCTION double log_ratio(double value) const {
    return std::log(device::larger(value / first, +least_ratio));
  }
  [[nodiscard]] KOKKOS_FUNCTION double per_log_ratio() const { return first / unit; }
  /// No growth compounds for ever. Past the highest value times the growth seen so far, it goes on
  /// in a straight line.
  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION void from_log_ratios(Steps* values) const {
    const double bend = highest * (highest / lowest);
    const Steps log_bend = device::splat(std::log(bend / first));
    EMMSP_UNROLL
    for (int i = 0; i < count; ++i) {
      values[i] = values[i] <= log_bend
                      ? first * device::exponential(device::smaller(values[i], log_bend))
                      : bend * (1 + values[i] - log_bend);
    }
  }
};

/// Sees the points in order, and gives the frame for those seen so far. The frame must not depend
/// on later points, yet origins can share a pass only if their frames are equal. So the unit and
/// the lift are rounded to the first change times a power of two, and seldom change.
class FrameFinder {
 public:
  KOKKOS_FUNCTION void see(double value) {
    if (count_++ == 0) first_ = lowest_ = highest_ = value;
    const double distance = std::fabs(value - first_);
    if (reference_ == 0) reference_ = distance;
    range_ = device::larger(range_, distance);
    lowest_ = device::smaller(lowest_, value);
    highest_ = device::larger(highest_, value);
    sum_ += value;
  }

  [[nodiscard]] KOKKOS_FUNCTION BankFrame frame() const {
    if (range_ == 0) return {first_};
    const double mean = sum_ / count_;
    const bool has_roots = lowest_ >= 0;
    const bool nears_zero = has_roots && lowest_ <= share_near_zero * mean;

    const bool has_logs =
        lowest_ > least_ratio * highest_ && highest_ > least_range_for_logs * lowest_;
    return {first_,
            rounded(range_, octaves_per_unit),
            nears_zero ? rounded(lift_share * mean, 1) : 0,
            has_logs ? 3 : (has_roots ? 2 : 1),
            lowest_,
            highest_};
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
  double highest_ = 0;
  double sum_ = 0;
  double range_ = 0;
  double reference_ = 0;
};

}  // namespace emmsp::fit
