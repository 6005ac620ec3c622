// The numbers of the recent-value kernels.
// Each says whether it comes from theory, from a limit, or from a score on the benchmark.
#pragma once

namespace emmsp::fit {

/// Score: a weight falls by e to this power from a step's own phase to just past the farthest read.
inline constexpr double blur_decay = 2;
/// Theory: a normal distribution's 97.5% quantile over its 90% one. So few values say little about
/// a tail, so it reaches at least that far.
inline constexpr double normal_tail = 1.53;
/// Score: a random walk's changes are measured over this many horizons and further values.
inline constexpr int walk_horizons = 6;
inline constexpr int walk_values = 60;

}  // namespace emmsp::fit
