// Fixed paths of correlated normal errors through a forecast's steps. The kernels and the plans'
// host code share them, so a sum or a peak has one correlation and one set of draws in both.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/distribution.hpp"

namespace emmsp {

/// Limit: this many paths place a 95% bound within about 2% of the interval. Each has a mirror
/// image among the others, which steadies the median.
inline constexpr int error_paths = 1000;
/// Limit: a correlation stays under 1, and is matched to three digits by this many halvings.
inline constexpr double most_correlation = 0.999;
inline constexpr int correlation_halvings = 12;

/// The mean correlation between two steps of a run, from those of runs of 2, 4, 8, ... steps.
constexpr double correlation_in_run(const float* by_length, int steps) {
  int index = 0;
  while (index < run_lengths - 2 && steps > run_length(index + 1)) ++index;
  const double share = 1.0 * steps / run_length(index) - 1;
  const double held = share < 0 ? 0 : share > 1 ? 1 : share;
  const double correlation = by_length[index] + held * (by_length[index + 1] - by_length[index]);
  return correlation < most_correlation ? correlation : most_correlation;
}

/// Random bits that are a function of the arguments alone, so that a result never depends on the
/// threads. This is SplitMix64.
constexpr std::uint64_t random_bits(int stream, int step) {
  std::uint64_t bits = (std::uint64_t{1} * stream << 32 | static_cast<std::uint64_t>(step + 1)) *
                       0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
  return bits ^ bits >> 31;
}

/// Steps k apart have the correlation shared + (1 - shared) * carried^k.
class ErrorPaths {
 public:
  /// Matches the correlations of neighbours and of runs of `steps`, as far as this form can.
  constexpr ErrorPaths(const float* by_length, int steps) {
    const double in_run = correlation_in_run(by_length, steps);
    const double in_pair = correlation_in_run(by_length, 2);
    const double neighbor = in_pair > in_run ? in_pair : in_run;
    double low = 0;
    double high = neighbor;
    for (int halving = 0; halving < correlation_halvings; ++halving) {
      shared_ = (low + high) / 2;
      carried_ = (neighbor - shared_) / (1 - shared_);
      (shared_ + (1 - shared_) * mean_power(steps) < in_run ? low : high) = shared_;
    }
  }

  /// Calls `visit(step, error)` along one path. The errors are about standard normal.
  template <class Visit>
  constexpr void walk(int path, int steps, const Visit& visit) const {
    // The shared error matters most, so it is spread evenly over the paths, by Tukey's
    // approximation to the normal quantiles.
    constexpr double power = 0.14;
    constexpr double scale = 4.91;
    const int pair = path / 2;
    const double place = 0.5 + (path % 2 == 0 ? 1 : -1) * (pair + 0.5) / error_paths;
    const double common =
        std::sqrt(shared_) * scale * (std::pow(place, power) - std::pow(1 - place, power));
    const double own_size = std::sqrt(1 - shared_);
    const double fresh = std::sqrt(1 - carried_ * carried_);
    double own = draw(path, -1);
    for (int step = 0; step < steps; ++step) {
      own = carried_ * own + fresh * draw(path, step);
      visit(step, common + own_size * own);
    }
  }

 private:
  /// Close to a standard normal draw: the sum of four uniform ones, whose variance is a third.
  static constexpr double draw(int path, int step) {
    constexpr double root_of_three = 1.7320508075688772;
    const std::uint64_t bits = random_bits(path / 2, step);
    const auto sum = static_cast<int>((bits & 0xFFFF) + (bits >> 16 & 0xFFFF) +
                                      (bits >> 32 & 0xFFFF) + (bits >> 48));
    return (path % 2 == 0 ? 1 : -1) * (sum - 2 * 0xFFFF) * (root_of_three / 0x10000);
  }

  /// Of `carried`, over all pairs of different steps.
  [[nodiscard]] constexpr double mean_power(int steps) const {
    if (steps < 2) return carried_;
    double over_run = 1;
    double square = carried_;
    for (int rest = steps; rest > 0; rest /= 2, square *= square)
      over_run *= rest % 2 == 1 ? square : 1;
    const double sum = carried_ / (1 - carried_) * (steps - (1 - over_run) / (1 - carried_));
    return 2 * sum / steps / (steps - 1);
  }

  double shared_ = 0;
  double carried_ = 0;
};

/// How many of the paths' results lie below a knot.
constexpr int paths_below(int knot) {
  const int halves = static_cast<int>(2 * knot_probability(knot) * error_paths);
  return (halves + 1) / 2;
}

}  // namespace emmsp
