// The numbers of the ridge fits.
// Each says whether it comes from theory, from a limit, or from a score on the benchmark.
#pragma once

namespace emmsp::fit {

/// Score: a longer window's older values are averaged in blocks, at next to no cost in accuracy.
/// Each doubling of their age has two to this power of blocks.
inline constexpr int longest_without_blocks = 48;
inline constexpr int block_octave_bits = 3;
/// Score: a factor's values before the origin are averaged in at most this many blocks. A fit's
/// cost grows with the square of its features, and these are the ones that say least.
inline constexpr int most_factor_blocks = 4;
/// Score: the size of the factors' features together, and of a slot's, against the window's.
inline constexpr double factor_feature_size = 1.5;
inline constexpr double slot_feature_size = 0.5;
/// Score: this share of the query's squared distance from its neighbours counts as their variance.
inline constexpr double query_variance_share = 0.25;
/// Limit: the least total variance, which keeps the penalty positive when all windows are alike.
inline constexpr double least_variance = 1e-12;
/// Score: a window's misfit counts as at least this share of the median one. Limit: and above 0.
inline constexpr double least_misfit_share = 0.5;
inline constexpr double least_misfit = 1e-12;
/// Score: a fit's residuals understate its errors by this factor, plus the second number over the
/// number of windows.
inline constexpr double residual_widening = 1.1;
inline constexpr double windows_lost_to_fit = 12;

}  // namespace emmsp::fit
