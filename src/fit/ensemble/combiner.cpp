#include "fit/ensemble/combiner.hpp"

#include <algorithm>

#include "device/capacity.hpp"
#include "device/tiles.hpp"
#include "fit/ensemble/blend.hpp"

namespace emmsp::fit {
namespace {

/// The factor by which a member's spreads would have matched its errors in the trials, pulled
/// toward 1 if there were few. Most members know their own errors, and are only widened a little.
KOKKOS_INLINE_FUNCTION double stretch_from_trials(const device::Team& team, const Contest& contest,
                                                  int member) {
  constexpr int decile = knot_count - 2;
  double errors = 0;
  double spreads = 0;
  int trials = 0;
  for (int i = 0; i < contest.task.trials; ++i) {
    const TrialRow trial = contest.trial(i);
    const Slot slot = contest.slot(trial.row, member);
    if (slot.data == nullptr) continue;
    ++trials;
    device::for_each(team, slot.horizon, [&](int step) {
      const double actual = contest.actual(trial, step);
      if (!is_known(actual)) return;
      errors += std::fabs(actual - slot.quantile(median_knot, step));
      spreads += (slot.quantile(decile, step) - slot.quantile(1, step)) / 2;
    });
  }
  errors = device::team_sum(team, errors);
  spreads = device::team_sum(team, spreads) / (1.05 * knot_deviate(decile));
  if (spreads <= 0) return 1;
  const double stretch = std::pow(device::smaller(errors / spreads, 4.0), trials / (trials + 4.0));
  if (contest.input.members(member).is_overconfident) return stretch;
  return std::pow(device::larger(stretch, 1.0), 0.4);
}

/// Interpolates between the knots, and past the outer ones continues their line from the median.
KOKKOS_INLINE_FUNCTION double quantile_at(const double* knots, double deviate) {
  constexpr int last = knot_count - 1;
  const double median = knots[median_knot];
  if (std::fabs(deviate) >= knot_deviate(last)) {
    return median +
           std::fabs(deviate) / knot_deviate(last) * (knots[deviate < 0 ? 0 : last] - median);
  }
  int low = 0;
  while (knot_deviate(low + 1) <= deviate) ++low;
  const double share = (deviate - knot_deviate(low)) / (knot_deviate(low + 1) - knot_deviate(low));
  return device::smaller(knots[low] + share * (knots[low + 1] - knots[low]), knots[low + 1]);
}

/// Keeps the knots in order, and no closer to the median than `least_scale` would put them.
KOKKOS_INLINE_FUNCTION void keep_apart(double* knots, double least_scale) {
  const double median = knots[median_knot];
  for (int out = 1; out <= median_knot; ++out) {
    const double least = least_scale * knot_deviate(median_knot + out);
    double& above = knots[median_knot + out];
    double& below = knots[median_knot - out];
    above = device::larger(device::larger(above, median + least), knots[median_knot + out - 1]);
    below = device::smaller(device::smaller(below, median - least), knots[median_knot - out + 1]);
  }
}

/// Each team takes every so many combinations, in working memory of its own.
struct Combine {
  CombinerInput input;
  device::Array<double> output;
  device::Array<Verdict> verdicts;
  device::Array<double> memory;
  std::size_t doubles_each;

  static constexpr device::TeamNeeds needs{.threads = device::tiles::combiner_team,
                                           .teams_per_multiprocessor = 8,
                                           .scratch_bytes = MemberWeights::scratch_bytes};

  KOKKOS_FUNCTION void operator()(const device::Team& team) const {
    MemberWeights weights(team);
    double* own_memory = memory.data() + team.league_rank() * doubles_each;
    const int count = static_cast<int>(input.combinations.size());
    for (int i = team.league_rank(); i < count; i += team.league_size()) {
      const Combination& task = input.combinations(i);
      const Contest contest{input, task, input.board.series(task.series),
                            static_cast<int>(input.members.size())};
      const Entries entries = entries_of(team, contest);
      if (team.team_rank() == 0) {
        verdicts(i) = {entries.first >= 0, entries.belief >= 0.5
                                               ? entries.slots[entries.shifted].shift_position()
                                               : -1};
      }
      if (entries.first < 0) {
        repeat_last_value(team, contest);
        continue;
      }
      combine_quantiles(team, contest, entries, weights, own_memory);
      if (task.gives_mean) combine_means(team, contest, entries, weights, own_memory);
    }
  }

  KOKKOS_FUNCTION Entries entries_of(const device::Team& team, const Contest& contest) const {
    Entries entries;
    for (int m = 0; m < contest.members; ++m) {
      const Slot slot = entries.slots[m] = contest.slot(contest.task.row, m);
      entries.stretches[m] = stretch_from_trials(team, contest, m);
      if (slot.data == nullptr) continue;
      if (entries.first < 0) entries.first = m;
      if (slot.shift_belief() <= entries.belief) continue;
      entries.shifted = m;
      entries.belief = slot.shift_belief();
    }
    return entries;
  }

  KOKKOS_FUNCTION double prior_of(const Combination& task, int member) const {
    const Standing& standing = input.members(member);
    return standing.prior + standing.per_cycles * task.log_cycles +
           (task.is_fine ? standing.when_fine : 0) + (task.is_sparse ? standing.when_sparse : 0);
  }

  KOKKOS_FUNCTION void combine_quantiles(const device::Team& team, const Contest& contest,
                                         const Entries& entries, MemberWeights& weights,
                                         double* own_memory) const {
    const auto pinball = [&](Slot slot, int member, int step, double actual) {
      double loss = 0;
      EMMSP_UNROLL
      for (int knot = 1; knot < knot_count - 1; ++knot) {
        const double miss = actual - contest.quantile(slot, entries.stretches[member], knot, step);
        loss += device::larger(miss * knot_probability(knot), miss * (knot_probability(knot) - 1));
      }
      return loss;
    };
    weights.find(contest, own_memory, pinball, [&](int m) { return prior_of(contest.task, m); });
    device::for_each(team, contest.task.horizon, [&](int step) {
      Blend blend(contest, entries, weights, step);
      blend.favour_the_sure_and_agreeing();
      blend.yield_to_shift();
      double knots[knot_count];
      blend.write_knots(knots);
      write(contest.task, knots, step);
    });
  }

  /// Means are judged by their squared errors, and so get weights of their own.
  KOKKOS_FUNCTION void combine_means(const device::Team& team, const Contest& contest,
                                     const Entries& entries, MemberWeights& weights,
                                     double* own_memory) const {
    const Combination& task = contest.task;
    const auto squared = [&](Slot slot, int /*member*/, int step, double actual) {
      const double miss = actual - contest.bounded(slot.mean(step));
      return miss * miss;
    };
    weights.find(contest, own_memory, squared, [&](int m) {
      return task.is_sparse ? input.members(m).mean_prior : prior_of(task, m);
    });
    device::for_each(team, task.horizon, [&](int step) {
      Blend blend(contest, entries, weights, step);
      blend.yield_to_shift();
      output(task.first_output + step) = blend.mean();
    });
  }

  KOKKOS_FUNCTION void repeat_last_value(const device::Team& team, const Contest& contest) const {
    const Combination& task = contest.task;
    device::for_each(team, task.horizon, [&](int step) {
      double knots[knot_count];
      for (int knot = 0; knot < knot_count; ++knot) {
        knots[knot] = contest.series.values[task.origin - 1] +
                      task.usual_change * std::sqrt(step + 1.0) * knot_deviate(knot);
      }
      write(task, knots, step);
    });
  }

  /// Members can agree on one number, as on 0 for a rare sale. But a series that has varied may
  /// vary again, so its intervals keep some width. The quantiles of counts are counts.
  KOKKOS_FUNCTION void write(const Combination& task, double* knots, int step) const {
    for (int knot = 0; knot < knot_count; ++knot) {
      if (task.is_whole) knots[knot] = std::round(knots[knot]);
      knots[knot] = device::larger(task.lowest, device::smaller(knots[knot], task.highest));
    }
    const double rounding = task.usual_change > 0 ? 1e-13 * std::fabs(knots[median_knot]) : 0;
    keep_apart(knots, 1e-3 * task.usual_change + rounding);
    double* first = &output(task.first_output + step);
    first[0] = knots[median_knot];
    for (int i = 0; i < static_cast<int>(input.deviates.size()); ++i) {
      first[std::int64_t{i + 1} * task.horizon] = quantile_at(knots, input.deviates(i));
    }
  }
};

}  // namespace

void Combiner::combine(const CombinerInput& input, int longest_horizon,
                       const device::Array<double>& output,
                       const device::Array<Verdict>& verdicts) {
  const std::size_t doubles =
      MemberWeights::doubles_for(static_cast<int>(input.members.size()), longest_horizon);
  const std::size_t affordable = device::chunk_bytes() / (sizeof(double) * doubles) + 1;
  const std::size_t teams =
      std::min({input.combinations.size(), affordable,
                static_cast<std::size_t>(device::resident_teams(Combine::needs))});
  device::launch_teams("emmsp::fit::combine", teams,
                       Combine{input, output, verdicts, memory_.take(teams * doubles), doubles});
}

}  // namespace emmsp::fit
