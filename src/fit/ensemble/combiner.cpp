#include "fit/ensemble/combiner.hpp"

#include <algorithm>

#include "device/capacity.hpp"
#include "device/tiles.hpp"
#include "fit/ensemble/blend.hpp"
#include "fit/ensemble/correlations.hpp"

namespace emmsp::fit {
namespace {

/// Finds the factor by which each member's spreads would have matched its errors in the trials,
/// pulled toward 1 if there were few. Most members know their own errors, and are only widened a
/// little.
KOKKOS_INLINE_FUNCTION void stretch_from_trials(const device::Team& team, const Contest& contest,
                                                double* stretches) {
  constexpr int decile = knot_count - 2;
  Steps errors[most_members] = {};
  Steps widths[most_members] = {};
  int trials[most_members] = {};
  for (int i = 0; i < contest.task.trials; ++i) {
    const TrialRow trial = contest.trial(i);
    Slot slots[most_members];
    for (int m = 0; m < contest.members; ++m) {
      slots[m] = contest.slot(trial.row, m);
      trials[m] += slots[m].data != nullptr ? 1 : 0;
    }
    contest.for_known_steps(team, trial, [&](int first, const Steps& actuals) {
      for (int m = 0; m < contest.members; ++m) {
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
  for (int m = 0; m < contest.members; ++m) {
    stretches[m] = 1;
    const double spreads =
        trials[m] > 0 ? total(widths[m]) / (2 * scale_per_mean_error * knot_deviate(decile)) : 0;
    if (spreads <= 0) continue;
    const double ratio = device::smaller(total(errors[m]) / spreads, +most_stretch);
    const double trust = trials[m] / (trials[m] + prior_stretch_trials);
    stretches[m] = contest.input.members(m).is_overconfident
                       ? std::pow(ratio, trust)
                       : std::pow(device::larger(ratio, 1.0), calibrated_stretch_power * trust);
  }
}

/// A member may take two sales in a row for a new level, where rare sales are all that there is.
/// So the levels must lie further apart than the earlier values' changes would put them.
KOKKOS_INLINE_FUNCTION bool is_undecided(const Contest& contest, Slot slot) {
  const double shift = slot.to_higher_level() - slot.to_lower_level();
  if (shift == 0 || !contest.task.is_sparse) return shift > 0;
  const int end = contest.task.origin - longest_undecided_run;
  for (int t = device::larger(end - tail_values, 0); t < end; ++t) {
    if (2 * contest.series.values[t] > shift) return false;
  }
  return true;
}

struct Combine {
  CombinerInput input;
  device::Array<double> steps;
  device::Array<Verdict> verdicts;
  device::Array<double> memory;
  std::size_t doubles_each;

  static constexpr device::TeamNeeds needs{.threads = device::tiles::combiner_team,
                                           .teams_per_multiprocessor = 16,
                                           .scratch_bytes = MemberWeights::scratch_bytes};

  KOKKOS_FUNCTION void operator()(const device::Team& team, int item) const {
    MemberWeights weights(team);
    double* own_memory = memory.data() + team.league_rank() * doubles_each;
    const Combination& task = input.combinations(item);
    const Contest contest{input, task, input.board.series(task.series),
                          static_cast<int>(input.members.size())};
    const Entries entries = entries_of(team, contest);
    Verdict verdict{entries.first >= 0};
    if (entries.belief >= reported_belief)
      verdict.shift_position = entries.slots[entries.shifted].shift_position();
    double shares[most_members] = {};
    if (verdict.has_forecast)
      combine_quantiles(team, contest, entries, weights, own_memory, shares);
    if (task.summary_step > 0) measure_correlations(team, contest, weights, verdict);
    if (!verdict.has_forecast) {
      repeat_last_value(team, contest);
    } else if (task.gives_mean || task.summary_step > 0) {
      combine_means(team, contest, entries, weights, own_memory, shares);
    }
    for (int m = 0; m < contest.members; ++m) {
      verdict.weights[m] = static_cast<float>(device::team_sum(team, shares[m]) / task.steps);
    }
    if (team.team_rank() == 0) verdicts(item) = verdict;
  }

  KOKKOS_FUNCTION Entries entries_of(const device::Team& team, const Contest& contest) const {
    Entries entries;
    stretch_from_trials(team, contest, entries.stretches);
    for (int m = 0; m < contest.members; ++m) {
      const Slot slot = entries.slots[m] = contest.slot(contest.task.row, m);
      if (slot.data == nullptr) continue;
      if (entries.first < 0) entries.first = m;
      if (is_undecided(contest, slot)) entries.undecided = m;
      if (slot.shift_belief() <= entries.belief) continue;
      entries.shifted = m;
      entries.belief = slot.shift_belief();
    }
    return entries;
  }

  KOKKOS_FUNCTION double prior_of(const Combination& task, int member) const {
    const Standing& standing = input.members(member);
    return standing.prior + standing.per_cycles * task.log_cycles +
           (task.is_sparse ? standing.when_sparse : 0);
  }

  KOKKOS_FUNCTION void combine_quantiles(const device::Team& team, const Contest& contest,
                                         const Entries& entries, MemberWeights& weights,
                                         double* own_memory, double* shares) const {
    const auto pinball = [&](Slot slot, int member, int first, const Steps& actuals) {
      Steps loss{};
      EMMSP_UNROLL
      for (int knot = 1; knot < knot_count - 1; ++knot) {
        const Steps miss =
            actuals - contest.quantile<Steps>(slot, entries.stretches[member], knot, first);
        loss += device::larger(miss * knot_probability(knot), miss * (knot_probability(knot) - 1));
      }
      return loss;
    };
    weights.find(contest, own_memory, pinball, [&](int m) { return prior_of(contest.task, m); });
    device::for_each(team, contest.task.steps, [&](int step) {
      Blend blend(contest, entries, weights, step);
      blend.favour_those_with_the_peak();
      blend.favour_the_sure();
      blend.drop_traces();
      blend.yield_to_shift();
      double knots[knot_count];
      blend.write_knots(knots);
      if (!contest.task.gives_mean) blend.add_shares_to(shares);
      write(contest.task, knots, step);
    });
  }

  /// Means are judged by their squared errors, and so get weights of their own.
  KOKKOS_FUNCTION void combine_means(const device::Team& team, const Contest& contest,
                                     const Entries& entries, MemberWeights& weights,
                                     double* own_memory, double* shares) const {
    const Combination& task = contest.task;
    const auto squared = [&](Slot slot, int /*member*/, int first, const Steps& actuals) {
      const Steps miss = actuals - contest.bounded(device::load(&slot.mean(first)));
      return miss * miss;
    };
    weights.find(contest, own_memory, squared, [&](int m) {
      return task.is_sparse ? input.members(m).mean_prior : prior_of(task, m);
    });
    device::for_each(team, task.steps, [&](int step) {
      Blend blend(contest, entries, weights, step);
      blend.favour_those_with_the_peak();
      blend.drop_traces();
      blend.yield_to_shift();
      if (task.gives_mean) blend.add_shares_to(shares);
      result_of(task).mean(step) = blend.mean();
    });
  }

  KOKKOS_FUNCTION void repeat_last_value(const device::Team& team, const Contest& contest) const {
    const Combination& task = contest.task;
    device::for_each(team, task.steps, [&](int step) {
      result_of(task).set_symmetric(step, contest.series.values[task.origin - 1],
                                    task.support.usual_change * std::sqrt(step + 1.0));
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION Slot result_of(const Combination& task) const {
    return {steps.data() + task.first_step, task.steps};
  }

  KOKKOS_FUNCTION void write(const Combination& task, const double* knots, int step) const {
    for (int knot = 0; knot < knot_count; ++knot)
      result_of(task).quantile(knot, step) = knots[knot];
    result_of(task).mean(step) = knots[median_knot];
  }
};

}  // namespace

void Combiner::combine(const CombinerInput& input, int longest_horizon,
                       const device::Array<double>& steps, const device::Array<Verdict>& verdicts,
                       std::size_t chunk_bytes) {
  const std::size_t doubles =
      MemberWeights::doubles_for(static_cast<int>(input.members.size()), longest_horizon);
  const std::size_t count = input.combinations.size();
  const std::size_t teams =
      device::teams_within(Combine::needs, count, sizeof(double) * doubles, chunk_bytes);
  device::launch_on_teams("emmsp::fit::combine", teams, count,
                          Combine{input, steps, verdicts, memory_.take(teams * doubles), doubles});
}

}  // namespace emmsp::fit
