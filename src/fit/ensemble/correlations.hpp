// How the errors of a forecast's steps go together, which decides how uncertain their total is.
#pragma once

#include "fit/ensemble/level_drift.hpp"
#include "fit/ensemble/weights.hpp"

namespace emmsp::fit {

/// The members' joint error in a trial, relative to their width and clipped. NaN if it is not
/// known.
KOKKOS_INLINE_FUNCTION double standard_error(const TrialForecasts& view,
                                             const MemberWeights& weights, const TrialRow& trial,
                                             int step) {
  const double actual = view.actual(trial, step);
  if (!is_known(actual)) return NAN;
  const double place = weights.place_of(step);
  double error = 0;
  double width = 0;
  for (int m = 0; m < view.members; ++m) {
    const Slot slot = view.slot(trial.row, m);
    if (slot.data == nullptr) continue;
    const auto quantile = [&](int knot) { return view.quantile(slot, 1, knot, step); };
    const double weight = weights.at(m, place);
    // Skewed values lie above their medians on average at every step, which is no shared error.
    error += weight * (actual - view.bounded(slot.mean(step)));
    width += weight * (quantile(knot_count - 1) - quantile(0));
  }
  return width > 0 ? device::larger(-1.0, device::smaller(error / width, 1.0)) : NAN;
}

/// The products of errors that lie in one run, and their squares, for each length of run. The first
/// length takes every pair of neighbours.
struct ErrorProducts {
  double count = 0;
  double products[run_lengths] = {};
  double squares[run_lengths] = {};

  KOKKOS_FUNCTION void add_trial(const TrialForecasts& view, const MemberWeights& weights,
                                 const TrialRow& trial, int lengths) {
    struct Run {
      double known = 0;
      double sum = 0;
      double squared = 0;
    };
    Run runs[run_lengths];
    double before = NAN;
    const int steps = device::smaller(view.task.horizon, view.task.origin - trial.origin);
    for (int step = 0; step < steps; ++step) {
      const double error = standard_error(view, weights, trial, step);
      if (is_known(error + before)) {
        products[0] += error * before;
        squares[0] += (error * error + before * before) / 2;
      }
      before = error;
      Run ended = is_known(error) ? Run{1, error, error * error} : Run{};
      count += ended.known;
      // A run that ends is the next part of the one of twice its length.
      for (int index = 1; index < lengths; ++index) {
        Run& run = runs[index];
        run = {run.known + ended.known, run.sum + ended.sum, run.squared + ended.squared};
        if (((step + 1) & (run_length(index) - 1)) != 0 && step + 1 < steps) break;
        products[index] += run.sum * run.sum - run.squared;
        squares[index] += (run.known - 1) * run.squared;
        ended = run;
        run = {};
      }
    }
  }
};

/// What a run's correlation is expected to be. There are many more pairs of neighbours than runs,
/// so they guide the guess. Sparse counts have a rate that is more uncertain than any trial shows.
KOKKOS_INLINE_FUNCTION double usual_correlation(const Combination& task, int steps,
                                                double of_neighbors) {
  if (task.is_sparse) return sparse_run_correlation;
  const int cycle = device::larger(task.periods[0], task.periods[1]);
  const double reach = device::larger(+steps_of_shared_error, cycles_of_shared_error * cycle);
  const double faded =
      std::pow(device::smaller(reach / steps, 1.0), fading_power * (1 - of_neighbors));
  return faded *
         device::smaller(least_run_correlation + run_per_neighbor_correlation * of_neighbors,
                         +prior_neighbor_correlation);
}

/// Fills in the correlations in `diagnostics`. With few trials they stay near values that are
/// usual, unless the history shows a steadier level.
KOKKOS_INLINE_FUNCTION void measure_correlations(const device::Team& team,
                                                 const TrialForecasts& view,
                                                 const MemberWeights& weights,
                                                 Diagnostics& diagnostics) {
  const Combination& task = view.task;
  int lengths = 1;
  while (lengths < run_lengths && run_length(lengths - 1) < task.horizon) ++lengths;
  ErrorProducts own;
  device::for_each(team, diagnostics.has_forecast ? task.trials : 0,
                   [&](int i) { own.add_trial(view, weights, view.trial(i), lengths); });

  const double fresh_share = device::smaller(1.0, static_cast<double>(task.spacing) / task.horizon);
  const double fresh_errors = fresh_share * device::team_sum(team, own.count);
  const LevelDrift drift(team, view.series, task);
  float* correlations = diagnostics.correlations;
  for (int index = 0; index < lengths; ++index) {
    const int steps = device::smaller(run_length(index), task.horizon);
    const double products = device::team_sum(team, own.products[index]);
    const double squares = device::team_sum(team, own.squares[index]);
    const double usual = index == 0
                             ? prior_neighbor_correlation
                             : device::smaller(usual_correlation(task, steps, correlations[0]),
                                               drift.correlation_limit(steps));
    const double prior_runs = index == 0 ? prior_neighbor_runs : prior_correlated_runs;
    const double seen = squares > 0 ? products / squares : usual;
    const double runs = fresh_errors / steps;
    correlations[index] = static_cast<float>(
        device::larger((runs * seen + prior_runs * usual) / (runs + prior_runs), 0.0));
  }
  for (int index = lengths; index < run_lengths; ++index)
    correlations[index] = correlations[lengths - 1];
}

}  // namespace emmsp::fit
