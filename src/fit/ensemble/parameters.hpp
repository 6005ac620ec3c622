// The numbers that weigh and blend the members' forecasts, and summarize their steps.
// Each says whether it comes from theory, from a limit, or from a score on the benchmark.
#pragma once

namespace emmsp::fit {

// Rescaling the members' spreads

/// Limit: one freak trial must not widen a member more than this.
inline constexpr double most_stretch = 16;
/// Score: a stretch is pulled toward 1 as if by this many trials.
inline constexpr double prior_stretch_trials = 4;
/// Score: members that know their own errors are widened by only this power of their stretch.
inline constexpr double calibrated_stretch_power = 0.4;

// Weights

/// Score: weights are found at this many steps, and interpolated. Those are spaced by the logarithm
/// of the step, but evenly over the first part of the horizon, and share losses over this width.
inline constexpr int weight_nodes = 8;
inline constexpr double horizon_per_even_part = 24;
inline constexpr double node_width = 0.7;
/// Score: what a trial counts for, against the next later one.
inline constexpr double trial_recency = 0.97;
/// Score: a weight falls with the loss to this power, times the root of the independent trials.
inline constexpr double loss_power = 4;

/// Limit: losses are padded by this share, so that perfect members are not told apart by rounding.
inline constexpr double loss_padding = 1e-3;
inline constexpr double least_padding = 1e-300;

// Blending one step

/// Score: a member loses weight with the root of its own width plus this share of the usual one.
inline constexpr double least_width_share = 0.3;
/// Limit: a trace of a member would only put a trace of its forecast into a bound of 0, or a
/// ceiling.
inline constexpr double negligible_share = 1e-3;
/// Score: the members' own spreads are trimmed to this, to make room for their disagreement.
inline constexpr double own_spread_share = 0.95;
/// Theory: the knots' shape has this variance.
inline constexpr double knot_variance = 2;
/// Score: a peak stands above its surroundings by this many of their ranges. It counts while the
/// level moves by less than this share of it in a cycle.
inline constexpr double least_peak_ranges = 5;
inline constexpr double most_change_per_peak = 0.33;
/// Score: a member that misses this much more of a peak than the best one loses a factor of e.
inline constexpr double tolerated_miss = 0.25;
/// Score: while a shift is undecided, both levels have this share of its size as their scale.
inline constexpr double level_margin = 0.05;
/// Limit: the filters that jump at all have done so after this many values.
inline constexpr int longest_undecided_run = 5;
/// Theory: a level shift is reported once it is more likely than not.
inline constexpr double reported_belief = 0.5;
/// Score: the outer knot of rare sales is a whole sale if the members give it this share of one.
inline constexpr double least_share_of_sale = 0.05;
/// Limit: a series that has varied keeps a scale of this share of its usual change, and of its
/// value.
inline constexpr double least_scale_of_change = 1e-3;
inline constexpr double least_scale_of_value = 1e-13;

// Summaries

/// Score: rare values are drawn from this many of the latest, which for days is a year. They reach
/// this many times as far as the one of this rank.
inline constexpr int tail_values = 366;
inline constexpr double spike_reach = 2;
inline constexpr int rank_of_usual_spike = 3;
/// Score: a quiet spell is often chance, so spikes thin out only once the rate has fallen this
/// much.
inline constexpr double tolerated_rate_fall = 2;

/// Score: the correlation of neighbouring steps' errors before any trial, and the runs it counts
/// for.
inline constexpr double prior_neighbor_correlation = 0.5;
inline constexpr double prior_neighbor_runs = 2;
/// Score: the correlation within a run is expected to be this line of the neighbours', up to their
/// prior, and that counts for this many runs. Sparse counts have a more uncertain rate.
inline constexpr double least_run_correlation = 0.05;
inline constexpr double run_per_neighbor_correlation = 0.9;
inline constexpr double sparse_run_correlation = 0.55;
inline constexpr double prior_correlated_runs = 2;
/// Score: errors that do not carry over from step to step fade within about this many steps or
/// cycles, whichever is longer, so a longer run is expected to be less correlated.
inline constexpr int steps_of_shared_error = 28;
inline constexpr int cycles_of_shared_error = 4;
inline constexpr double fading_power = 0.55;
/// Limit: the level's drift is measured over this many values, which for days is three years, in
/// this many runs at least.
inline constexpr int drift_values = 1100;
inline constexpr int fewest_drift_runs = 6;
/// Score: the expected correlation is at most this many times the drift. Theory gives 2, for the
/// difference of two levels, and the future may drift more than the past.
inline constexpr double correlation_per_drift = 5;
/// Score: a level counts as steady to the degree that a run's correlation is under this.
inline constexpr double unsteady_correlation = 0.2;
/// Score: a quiet item may start to sell again, so the upper tail of sparse counts also grows with
/// this power of a run's length in those steps.
inline constexpr double sparse_tail_power = 0.25;

}  // namespace emmsp::fit
