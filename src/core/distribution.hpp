// How a member's forecast is stored: for each step, a few quantiles and the mean.
#pragma once

#include <cstdint>

namespace emmsp {

/// The quantiles kept, called knots: 2.5%, the deciles, and 97.5%.
inline constexpr int knot_count = 11;
inline constexpr int median_knot = 5;

/// The chance beyond each outer knot, so that those are the bounds of the 95% interval.
inline constexpr double outer_probability = 0.025;
/// Of the Student's t whose tails are about as heavy as those of real forecast errors.
inline constexpr int knot_degrees = 4;

constexpr double knot_probability(int knot) {
  if (knot == 0) return outer_probability;
  return knot == knot_count - 1 ? 1 - outer_probability : knot / (knot_count - 1.0);
}

/// The knot's quantile of that Student's t. Members that know only a centre and a scale take this
/// shape, and other quantiles are interpolated between the knots along it.
constexpr double knot_deviate(int knot) {
  const int out = knot < median_knot ? median_knot - knot : knot - median_knot;
  const double size = out == 0   ? 0
                      : out == 1 ? 0.2707222947075974
                      : out == 2 ? 0.5686490630497055
                      : out == 3 ? 0.9409645772351812
                      : out == 4 ? 1.5332062740589443
                                 : 2.7764451051977934;
  return knot < median_knot ? -size : size;
}

/// The knot's quantile of the standard normal distribution.
constexpr double knot_normal_deviate(int knot) {
  const int out = knot < median_knot ? median_knot - knot : knot - median_knot;
  const double size = out == 0   ? 0
                      : out == 1 ? 0.2533471031357997
                      : out == 2 ? 0.5244005127080407
                      : out == 3 ? 0.8416212335729143
                      : out == 4 ? 1.2815515655446004
                                 : 1.959963984540054;
  return knot < median_knot ? -size : size;
}

/// The correlation between a forecast's steps is measured within runs of so many lengths.
inline constexpr int run_lengths = 16;
constexpr int run_length(int index) { return 2 << index; }

/// A member's scale over its mean absolute error. Theory gives 1, and this scores better.
inline constexpr double scale_per_mean_error = 1.05;

/// One member's forecast from one origin, as a view of the doubles that hold it.
struct Slot {
  double* data;
  int horizon;

  static constexpr int header = 5;
  static constexpr std::int64_t size(int steps) {
    return header + std::int64_t{knot_count + 1} * steps;
  }

  [[nodiscard]] constexpr double& quantile(int knot, int step) const {
    return data[header + knot * horizon + step];
  }
  [[nodiscard]] constexpr double& mean(int step) const { return quantile(knot_count, step); }

  /// A member may find that it has nothing to go on. The rest of the slot then means nothing.
  [[nodiscard]] constexpr bool has_forecast() const { return data[0] != 0; }
  /// From 0 to 1: the member's belief that the level has just shifted, and that it alone knows.
  [[nodiscard]] constexpr double shift_belief() const { return data[1]; }
  [[nodiscard]] constexpr int shift_position() const { return static_cast<int>(data[2]); }

  /// While the member cannot tell whether a shift will last, its medians lie between the old level
  /// and the new. These are the distances from them to the lower level and to the higher, else 0.
  [[nodiscard]] constexpr double to_lower_level() const { return data[3]; }
  [[nodiscard]] constexpr double to_higher_level() const { return data[4]; }

  constexpr void set_header(bool found, double belief = 0, int position = 0, double lower = 0,
                            double higher = 0) const {
    data[0] = found ? 1 : 0;
    data[1] = belief;
    data[2] = position;
    data[3] = lower;
    data[4] = higher;
  }
};

}  // namespace emmsp
