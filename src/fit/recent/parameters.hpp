// The numbers of the recent-value kernels.
// Each says whether it comes from theory, from a limit, or from a score on the benchmark.
#pragma once

namespace emmsp::fit {

/// Score: a weight falls by e to this power from a step's own phase to just past the farthest read.
inline constexpr double blur_decay = 2;
/// Theory: a normal distribution's 97.5% quantile over its 90% one. So few values say little about
/// a tail, so it reaches at least that far.
inline constexpr double normal_tail = 1.53;
/// Theory: true from 1901 to 2099. Across 1900 or 2100, a date is a day off.
inline constexpr int years_per_leap_day = 4;
/// Score: a random walk's changes are measured over this many horizons and further values, and
/// over distances that those hold this many times.
inline constexpr int walk_horizons = 6;
inline constexpr int walk_values = 60;
inline constexpr int walk_distances_held = 6;

}  // namespace emmsp::fit
