// How the errors of a forecast's steps go together, which decides how uncertain their total is.
#pragma once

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
    // Sparse counts lie above their medians at every step, which is no shared error.
    error += weight * (actual - (view.task.is_sparse ? slot.mean(step) : quantile(median_knot)));
    width += weight * (quantile(knot_count - 1) - quantile(0));
  }
  return width > 0 ? device::larger(-1.0, device::smaller(error / width, 1.0)) : NAN;
}

/// Fills in the correlations in `diagnostics`. With few trials they stay near values that are
/// usual.
KOKKOS_INLINE_FUNCTION void measure_correlations(const device::Team& team,
                                                 const TrialForecasts& view,
                                                 const MemberWeights& weights,
                                                 Diagnostics& diagnostics) {
  enum CorrelationSum {
    count,
    neighbor_products,
    neighbor_squares,
    run_products,
    run_squares,
    sums
  };
  const Combination& task = view.task;
  double total[sums] = {};
  device::for_each(team, diagnostics.has_forecast ? task.trials : 0, [&](int i) {
    for (int first = 0; first < task.horizon; first += task.summary_step) {
      double before = NAN;
      double sum = 0;
      double squared = 0;
      int known = 0;
      for (int step = first; step < device::smaller(first + task.summary_step, task.horizon);
           ++step) {
        const double error = standard_error(view, weights, view.trial(i), step);
        if (is_known(error + before)) {
          total[neighbor_products] += error * before;
          total[neighbor_squares] += (error * error + before * before) / 2;
        }
        before = error;
        if (!is_known(error)) continue;
        sum += error;
        squared += error * error;
        ++known;
      }
      total[count] += known;
      total[run_products] += sum * sum - squared;
      total[run_squares] += (known - 1) * squared;
    }
  });
  for (double& sum : total) sum = device::team_sum(team, sum);

  const double fresh_share = device::smaller(1.0, static_cast<double>(task.spacing) / task.horizon);
  const double runs = fresh_share * total[count] / task.summary_step;
  const auto blended = [&](double products, double squares, double usual, double prior_runs) {
    const double seen = squares > 0 ? products / squares : usual;
    return static_cast<float>(
        device::larger((runs * seen + prior_runs * usual) / (runs + prior_runs), 0.0));
  };
  diagnostics.neighbor_correlation = blended(total[neighbor_products], total[neighbor_squares],
                                             prior_neighbor_correlation, prior_neighbor_runs);
  // There are many more pairs of neighbours than runs, so they guide the guess at the runs'. Sparse
  // counts have a rate that is more uncertain than any of their trials shows.
  const int cycle = device::larger(task.periods[0], task.periods[1]);
  const double reach = device::larger(+steps_of_shared_error, cycles_of_shared_error * cycle);
  const double faded = std::pow(device::smaller(reach / task.summary_step, 1.0),
                                fading_power * (1 - diagnostics.neighbor_correlation));
  const double usual =
      task.is_sparse
          ? sparse_run_correlation
          : faded * device::smaller(least_run_correlation + run_per_neighbor_correlation *
                                                                diagnostics.neighbor_correlation,
                                    +prior_neighbor_correlation);
  diagnostics.run_correlation =
      blended(total[run_products], total[run_squares], usual, prior_correlated_runs);
}

}  // namespace emmsp::fit
