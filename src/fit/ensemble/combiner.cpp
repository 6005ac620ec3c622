#include "fit/ensemble/combiner.hpp"

#include <algorithm>

#include "device/capacity.hpp"
#include "device/tiles.hpp"
#include "fit/ensemble/blend.hpp"
#include "fit/ensemble/correlations.hpp"
#include "fit/ensemble/finish.hpp"

namespace emmsp::fit {
namespace {

/// Finds the factor by which each member's spreads would have matched its errors in the trials,
/// pulled toward 1 if there were few. Most members know their own errors, and are only widened a
/// little.
KOKKOS_INLINE_FUNCTION void stretch_from_trials(const device::Team& team,
                                                const TrialForecasts& view, double* stretches) {
  constexpr int decile = knot_count - 2;
  Steps errors[most_members] = {};
  Steps widths[most_members] = {};
  int trials[most_members] = {};
  for (int i = 0; i < view.task.trials; ++i) {
    const TrialRow trial = view.trial(i);
    Slot slots[most_members];
    for (int m = 0; m < view.members; ++m) {
      slots[m] = view.slot(trial.row, m);
      trials[m] += slots[m].data != nullptr ? 1 : 0;
    }
    if (i + 1 < view.task.trials) view.prefetch(view.trial(i + 1).row);
    view.for_known_steps(team, trial, [&](int first, const Steps& actuals) {
      for (int m = 0; m < view.members; ++m) {
        if (slots[m].data == nullptr) continue;
        const auto quantile = [&](int knot) {
          return device::load(&slots[m].quantile(knot, first));
        };
        errors[m] += where_known(actuals, device::magnitude(actuals - quantile(median_knot)));
        widths[m] += where_known(actuals, quantile(decile) - quantile(1));
      }
    });
  }
  const auto total = [&](const Steps& sums) {
    return device::team_sum(team, device::sum_of_lanes<double>(sums));
  };
  for (int m = 0; m < view.members; ++m) {
    stretches[m] = 1;
    const double spreads =
        trials[m] > 0 ? total(widths[m]) / (2 * scale_per_mean_error * knot_deviate(decile)) : 0;
    if (spreads <= 0) continue;
    const double ratio = device::smaller(total(errors[m]) / spreads, +most_stretch);
    const double trust = trials[m] / (trials[m] + prior_stretch_trials);
    stretches[m] = view.input.members(m).is_overconfident
                       ? std::pow(ratio, trust)
                       : std::pow(device::larger(ratio, 1.0), calibrated_stretch_power * trust);
  }
}

/// A member may take two sales in a row for a new level, where rare sales are all that there is.
/// So the levels must lie further apart than the earlier values' changes would put them.
KOKKOS_INLINE_FUNCTION bool is_undecided(const TrialForecasts& view, Slot slot) {
  const double shift = slot.to_higher_level() - slot.to_lower_level();
  if (shift == 0 || !view.task.is_sparse) return shift > 0;
  const int end = view.task.origin - longest_undecided_run;
  for (int t = device::larger(end - tail_values, 0); t < end; ++t) {
    if (2 * view.series.values[t] > shift) return false;
  }
  return true;
}

struct Combine {
  CombinerInput input;
  CombinedSteps steps;
  device::Array<Diagnostics> all_diagnostics;
  device::Array<double> memory;
  std::size_t doubles_each;

  static constexpr device::TeamNeeds needs{.threads = device::tiles::combiner_team,
                                           .teams_per_multiprocessor = 16,
                                           .scratch_bytes = MemberWeights::scratch_bytes};

  KOKKOS_FUNCTION void operator()(const device::Team& team, int item) const {
    MemberWeights weights(team);
    double* own_memory = memory.data() + team.league_rank() * doubles_each;
    const Combination& task = input.combinations(item);
    const TrialForecasts view{input, task, input.slot_table.series(task.series),
                              static_cast<int>(input.members.size())};
    const CurrentForecasts current = current_of(team, view);
    Diagnostics diagnostics{current.first >= 0};
    if (current.belief >= reported_belief)
      diagnostics.shift_position = current.slots[current.shifted].shift_position();
    double shares[most_members] = {};
    if (diagnostics.has_forecast)
      combine_quantiles(team, view, current, weights, own_memory, shares);
    if (task.summary_step > 0 || task.measures_correlations)
      measure_correlations(team, view, weights, diagnostics);
    if (!diagnostics.has_forecast) {
      repeat_last_value(team, view);
    } else if (task.gives_mean || task.summary_step > 0) {
      combine_means(team, view, current, weights, own_memory, shares);
    }
    for (int m = 0; m < view.members; ++m) {
      diagnostics.weights[m] = static_cast<float>(device::team_sum(team, shares[m]) / task.steps);
    }
    if (team.team_rank() == 0) all_diagnostics(item) = diagnostics;
  }

  KOKKOS_FUNCTION CurrentForecasts current_of(const device::Team& team,
                                              const TrialForecasts& view) const {
    CurrentForecasts current;
    stretch_from_trials(team, view, current.stretches);
    for (int m = 0; m < view.members; ++m) {
      const Slot slot = current.slots[m] = view.slot(view.task.row, m);
      if (slot.data == nullptr) continue;
      if (current.first < 0) current.first = m;
      if (is_undecided(view, slot)) current.undecided = m;
      if (slot.shift_belief() <= current.belief) continue;
      current.shifted = m;
      current.belief = slot.shift_belief();
    }
    return current;
  }

  KOKKOS_FUNCTION double prior_of(const Combination& task, int member) const {
    const MemberPrior& prior = input.members(member);
    return prior.log_weight + prior.per_cycles * task.log_cycles +
           (task.is_sparse ? prior.when_sparse : 0);
  }

  KOKKOS_FUNCTION void combine_quantiles(const device::Team& team, const TrialForecasts& view,
                                         const CurrentForecasts& current, MemberWeights& weights,
                                         double* own_memory, double* shares) const {
    const auto pinball = [&](Slot slot, int member, int first, const Steps& actuals) {
      Steps sizes{};
      Steps tilt{};
      EMMSP_UNROLL
      for (int knot = 1; knot < knot_count - 1; ++knot) {
        const Steps miss =
            actuals - view.quantile<Steps>(slot, current.stretches[member], knot, first);
        sizes += device::magnitude(miss);
        tilt += (knot_probability(knot) - 0.5) * miss;
      }
      return sizes / 2 + tilt;
    };
    weights.find(view, own_memory, pinball, [&](int m) { return prior_of(view.task, m); });
    device::for_each_vector(team, view.task.steps, [&](int first) {
      Blend blend(view, current, weights, first);
      blend.favour_those_with_the_peak();
      blend.favour_the_sure();
      blend.drop_traces();
      blend.yield_to_shift();
      Steps knots[knot_count];
      blend.write_knots(knots);
      if (!view.task.gives_mean) blend.add_shares_to(shares);
      const Slot slot = steps.of(view.task);
      for (int knot = 0; knot < knot_count; ++knot) store_steps(slot, knot, first, knots[knot]);
      store_steps(slot, knot_count, first, knots[median_knot]);
    });
  }

  /// Means are judged by their squared errors, and so get weights of their own.
  KOKKOS_FUNCTION void combine_means(const device::Team& team, const TrialForecasts& view,
                                     const CurrentForecasts& current, MemberWeights& weights,
                                     double* own_memory, double* shares) const {
    const Combination& task = view.task;
    const auto squared = [&](Slot slot, int /*member*/, int first, const Steps& actuals) {
      const Steps miss = actuals - view.bounded(device::load(&slot.mean(first)));
      return miss * miss;
    };
    weights.find(view, own_memory, squared, [&](int m) {
      return task.is_sparse ? input.members(m).for_sparse_means : prior_of(task, m);
    });
    device::for_each_vector(team, task.steps, [&](int first) {
      Blend blend(view, current, weights, first);
      blend.favour_those_with_the_peak();
      blend.drop_traces();
      blend.yield_to_shift();
      if (task.gives_mean) blend.add_shares_to(shares);
      store_steps(steps.of(task), knot_count, first, blend.mean());
    });
  }

  KOKKOS_FUNCTION void repeat_last_value(const device::Team& team,
                                         const TrialForecasts& view) const {
    const Combination& task = view.task;
    device::for_each_vector(team, task.steps, [&](int first) {
      store_symmetric(steps.of(task), first, device::splat(view.series.values[task.origin - 1]),
                      task.support.usual_change * device::square_root(steps_from(first + 1)));
    });
  }
};

}  // namespace

void Combiner::combine(const CombinerInput& input, int longest_horizon,
                       const device::Array<double>& steps,
                       const device::Array<Diagnostics>& all_diagnostics, std::size_t chunk_bytes) {
  const std::size_t doubles =
      MemberWeights::doubles_for(static_cast<int>(input.members.size()), longest_horizon);
  const std::size_t count = input.combinations.size();
  const std::size_t teams =
      device::teams_within(Combine::needs, count, sizeof(double) * doubles, chunk_bytes);
  device::launch_on_teams("emmsp::fit::combine", teams, count,
                          Combine{input,
                                  {input.combinations, steps},
                                  all_diagnostics,
                                  memory_.take(teams * doubles),
                                  doubles});
}

}  // namespace emmsp::fit
