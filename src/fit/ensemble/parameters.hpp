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

/// Score: a member loses weight with its distance from the others, in their half-widths times this,
/// and with its own width plus this share of theirs.
inline constexpr double disagreement_cost = 2;
inline constexpr double least_width_share = 0.1;
/// Limit: a trace of a member would only put a trace of its forecast into a bound of 0.
inline constexpr double negligible_share = 1e-3;
/// Score: the members' own spreads are trimmed to this, to make room for their disagreement.
inline constexpr double own_spread_share = 0.95;
/// Theory: the knots' shape has this variance.
inline constexpr double knot_variance = 2;
/// Theory: a level shift is reported once it is more likely than not.
inline constexpr double reported_belief = 0.5;
/// Limit: a series that has varied keeps a scale of this share of its usual change, and of its
/// value.
inline constexpr double least_scale_of_change = 1e-3;
inline constexpr double least_scale_of_value = 1e-13;

// Summaries

/// Limit: this many paths place a 95% bound within about 2% of the interval.
inline constexpr int summary_paths = 1000;
/// Score: the correlation of neighbouring steps' errors before any trial, and the runs it counts
/// for.
inline constexpr double prior_neighbor_correlation = 0.5;
inline constexpr double prior_neighbor_runs = 0.3;
/// Score: the correlation within a run is expected to be this line of the neighbours', up to their
/// prior, and that counts for this many runs. Sparse counts have a more uncertain rate.
inline constexpr double least_run_correlation = 0.05;
inline constexpr double run_per_neighbor_correlation = 0.9;
inline constexpr double sparse_run_correlation = 0.55;
inline constexpr double prior_correlated_runs = 2;
/// Limit: a correlation stays under 1, and is matched to three digits by this many halvings.
inline constexpr float most_correlation = 0.999F;
inline constexpr int correlation_halvings = 12;
/// Score: paths give peaks too narrow a spread, since errors are largest where a series is highest.
inline constexpr double peak_widening = 1.12;

}  // namespace emmsp::fit
