// The numbers of the filter bank's kernels. The filters' own are in
// forecast/members/parameters.hpp. Each says whether it comes from theory, from a limit, or from a
// score on the benchmark.
#pragma once

namespace emmsp::fit {

// The pass over the data

/// Theory: a first level this uncertain is decided by the first value alone.
inline constexpr double unknown_level = 1e6;
/// Score: errors are clipped at this many robust deviations, once this many have been seen.
inline constexpr float clip_deviations = 2.25F;
inline constexpr int errors_before_clipping = 6;
/// Limit: errors under this share of the values are single-precision rounding, and are never
/// clipped. That lets errors through after a history with none at all.
inline constexpr float rounding_share = 3e-5F;
inline constexpr float least_clip = 1e-9F;
/// Score: what is left of an error's weight in the recent sums after one more point.
inline constexpr float forgetting = 0.93F;
/// Limit: an outlier may be any number, and its square must fit a float.
inline constexpr double largest_scaled_reading = 1e7;
/// Limit: keeps the logarithm of a perfect fit's loss finite.
inline constexpr float least_loss = 1e-12F;

// The scales

/// Score: if a value is under the first share of the mean, the second share is added to all before
/// their roots are taken, since roots are too steep near 0.
inline constexpr double share_near_zero = 0.05;
inline constexpr double lift_share = 0.25;
/// Limit: the unit of the values changes in steps of this many octaves, so that passes are shared.
inline constexpr int octaves_per_unit = 8;
/// Score: the scales' log odds are softened, since a blend forecasts better than the likelier one.
inline constexpr double scale_odds_share = 0.3;

/// Limit: logarithms are tried once the highest value is this many times the lowest. Over a
/// narrower range they are no different from roots.
inline constexpr double least_range_for_logs = 1.5;
/// Score: a filter's growth is steady if over this many steps its drift is this many times the
/// deviation that its shocks add, with this share of the noise. Logarithms count as far as theirs
/// is: not at all under the last share.
inline constexpr float steps_for_steadiness = 12;
inline constexpr float steady_deviations = 3;
inline constexpr double noise_in_wander = 0.3;
inline constexpr float least_steady_share = 0.1F;
/// Limit: a value under this share of another has no useful logarithm beside it.
inline constexpr double least_ratio = 1e-12;
/// Limit: a scale with lesser odds against the best changes no forecast, and is left out.
inline constexpr double negligible_scale_odds = 0.01;

// The mixture

/// Score: the filters are only rough models, so no history counts for more than this many errors.
inline constexpr float most_effective_errors = 200;
/// Limit: a filter whose log likelihood is this far behind has no weight in single precision.
inline constexpr float negligible_log_odds = 20;
/// Score: few errors say little about the scale, so the variance grows by the first number over
/// the errors plus the second.
inline constexpr float few_errors_widening = 30;
inline constexpr float few_errors_offset = 5;
/// Theory: the knots' shape has a variance of 2. Score: a little less than that scale does better.
inline constexpr double scale_per_deviation = 0.95 * 0.7071067811865476;
/// Score: where the level's shocks add up, the other members fall behind and narrow the blend.
/// Heavy tails leave room for that, and normal ones are widened by up to this share.
inline constexpr double walk_widening = 0.18;
/// Theory: the errors' squared mean size over their mean loss is 0.64 if they are normal, and less
/// with heavy tails. Score: between these two values, the forecast takes more of the normal shape.
inline constexpr float heavy_flatness = 0.57F;
inline constexpr float normal_flatness = 0.6F;
/// Score: tails are taken to be heavy at first, as if that had been seen in this many errors.
inline constexpr float prior_tail_errors = 60;

/// Score: a drift keeps half its effect if its square is this many variances, one history ahead.
inline constexpr float drift_doubt = 0.5F;
/// Theory: two errors in a row that are this many clips large do not come by chance. The old level
/// stays in play while this share of the filters has seen no more, or keeps to it.
inline constexpr float far_clips = 1.5F;
inline constexpr float least_undecided_share = 0.25F;
/// Score: a level shift counts if it is this many clips large, and no more than this many were
/// seen.
inline constexpr float least_shift_size = 3;
inline constexpr float most_shifts = 2;
/// Theory: only two thirds of the filters can jump, so their whole weight means certainty.
inline constexpr double belief_per_weight = 1.5;

}  // namespace emmsp::fit
