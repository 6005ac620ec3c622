// What the members of `auto` ask of the kernels, besides the searches of request.hpp. Plain data,
// valid on any device. docs/models.md defines the quantities.
#pragma once

#include <cstdint>

namespace emmsp {

/// The forecast that a request is for, and the Slot that receives it.
struct Target {
  int series = 0;
  int origin = 0;  ///< How many values are known.
  int horizon = 1;
  std::int64_t place = 0;  ///< The slot's offset in the slot table.
};

/// A seasonal cycle of the filter bank, as a sum of slowly changing sines and cosines.
struct Cycle {
  double length = 0;  ///< In points. It need not be whole.
  int harmonics = 0;  ///< At most length / 2, and 0 for no cycle.

  bool operator==(const Cycle&) const = default;
};

struct Cycles {
  Cycle of[2];

  bool operator==(const Cycles&) const = default;
};

inline constexpr int bank_filters = 64;
/// The last so many filters also run on the logarithms.
inline constexpr int log_filters = 16;
inline constexpr int most_harmonics = 18;  ///< Of both cycles together.
inline constexpr int most_bank_points = 4'000;

/// One Kalman filter of the bank. Variances are relative, since the data set the overall scale.
struct Filter {
  double noise = 1;      ///< Variance of a reading about the state.
  double level = 0;      ///< Variance of the level's change in a step.
  double slope = 0;      ///< Variance of a slope that decays by `damping` a step.
  double damping = 0.9;  ///< Below 1.
  double drift = 0;      ///< Variance of a slope that never changes.
  double transient = 0;  ///< Variance of the shocks to a departure that decays by `persistence`.
  double persistence = 0.5;  ///< Below 1.
  struct Season {
    double size = 0;     ///< Variance of the whole cycle.
    double change = 0;   ///< Variance of its change over one turn.
    double falloff = 0;  ///< Harmonic j's share of both is proportional to j to the minus this.
  } seasons[2];
  float patience = 0;  ///< Clipped errors in a row, on one side, that make the level jump.
  /// Its season may be far larger than the noise, so it clips no error until each phase has been
  /// seen.
  bool awaits_cycle = false;
  float prior = 0;  ///< Added to its log likelihood.
};

struct BankRequest {
  Target target{};
  Cycles cycles{};
  int start = 0;  ///< The first position read. With block 1, it must not be a gap.
  int block = 1;  ///< The bank runs on the means of this many points. It divides origin - start.
  int shift_reach = 0;  ///< A level shift counts as recent for this many blocks.
};

inline constexpr int most_recent_values = 320;

inline constexpr int no_leap_days = -(1 << 30);

/// Weighted quantiles of the values at each step's phase, and near it, in the latest cycles.
struct RecentRequest {
  Target target{};
  int period = 1;
  double memory = 1;  ///< Cycles over which a weight falls by a factor of e.
  int cycles = 1;     ///< How many are read.
  int blur = 0;       ///< Neighbouring phases read on each side...
  int blur_step = 1;  ///< ...and the points between them.
  /// If not 0, each value is taken less the mean of its block of this many points, and the result
  /// is added to the forecast of those means that is in the slot already. It divides the period.
  int block = 0;
  /// For days, with a period of 365: the position of some 29 February, even one before the series.
  /// A phase is then a date of the year.
  int leap_day = no_leap_days;
};

}  // namespace emmsp
