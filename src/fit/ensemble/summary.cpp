#include "fit/ensemble/summary.hpp"

#include <cmath>

#include "core/error_paths.hpp"
#include "device/launch.hpp"
#include "device/order_statistics.hpp"
#include "device/tiles.hpp"
#include "fit/ensemble/knots.hpp"
#include "fit/ensemble/spikes.hpp"

namespace emmsp::fit {
namespace {

constexpr int paths = error_paths;

/// A floor cuts the lower tail short, so only a series without one has both lengthened.
KOKKOS_INLINE_FUNCTION void lengthen_tails(const Combination& task, int steps, double steadiness,
                                           double* knots) {
  const double median = knots[median_knot];
  const double length = device::larger(1.0 * steps / steps_of_shared_error, 1.0);
  const double of_top = task.is_sparse ? std::pow(length, sparse_tail_power * (1 - steadiness)) : 1;
  if (task.support.lowest < 0) knots[0] = median + sum_tail_scale * (knots[0] - median);
  knots[last_knot] = median + sum_tail_scale * of_top * (knots[last_knot] - median);
}

/// One run of a forecast's steps.
struct StepRun {
  const Combination& task;
  Slot slot;
  const StepChange* changes;  ///< Null without effects.
  const ErrorPaths& errors;
  const Spikes& spikes;
  int first;
  int steps;
  double steadiness;  ///< From 0 for a level that wanders to 1 for one that stays.

  struct DrawnPath {
    double sum;
    double peak;  ///< The caller's peak, which is the least value of a negated series.
  };

  /// The spikes are those of the history without its effects, so a promotion multiplies them too.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double spike(std::uint64_t bits, int step) const {
    const double median = slot.quantile(median_knot, step);
    if (changes == nullptr) return spikes.drawn(bits, median, slot.mean(step));
    const double gain = changes[step].gain;
    const double offset = changes[step].offset;
    if (gain <= 0) return 0;
    const double share = 1 / gain;
    return gain * spikes.drawn(bits, (median - offset) * share, (slot.mean(step) - offset) * share);
  }

  [[nodiscard]] KOKKOS_FUNCTION DrawnPath draw_path(int path) const {
    const double sign = task.support.is_negated ? -1 : 1;
    double sum = 0;
    double peak = -device::infinity;
    errors.walk(path, steps, [&](int in_run, double error) {
      const int step = first + in_run;
      double value = quantile_at_normal(&slot.quantile(0, step), slot.horizon, error);
      const double rare =
          slot.quantile(median_knot, step) + spike(random_bits(paths + path, in_run), step);
      if (steps > 1 && rare > slot.quantile(last_knot, step)) value = device::larger(value, rare);
      if (steps > 1 && rare < slot.quantile(0, step)) value = device::smaller(value, rare);
      value = within(task.support, value);
      sum += value;
      peak = device::larger(peak, sign * value);
    });
    return {sum, sign * peak};
  }
};

/// A team takes one combination, a run of steps at a time, and a thread takes whole paths.
struct Summarize {
  SummaryInput input;
  device::Array<double> output;

  static constexpr device::TeamNeeds needs{
      .threads = device::tiles::decision_team,
      .teams_per_multiprocessor = 2,
      .scratch_bytes = device::scratch_for<double>(paths) + Spikes::scratch_bytes};

  KOKKOS_FUNCTION void operator()(const device::Team& team, int item) const {
    double* results = device::scratch_array<double>(team, paths);
    const Combination& task = input.steps.combinations(item);
    const float* correlations = input.all_diagnostics(item).correlations;
    const ErrorPaths errors(correlations, task.summary_step);
    const double steadiness = device::larger(
        1 - correlation_in_run(correlations, task.summary_step) / unsteady_correlation, 0.0);
    const StepChange* changes = task.first_change < 0 ? nullptr : &input.changes(task.first_change);
    const Spikes spikes(team, input.series(task.series), task);
    const int runs = device::divide_up(task.steps, task.summary_step);
    for (int index = 0; index < runs; ++index) {
      const int first = index * task.summary_step;
      const StepRun run{task,
                        input.steps.of(task),
                        changes,
                        errors,
                        spikes,
                        first,
                        device::smaller(task.summary_step, task.steps - first),
                        steadiness};
      team.team_barrier();
      const double total = device::sum_over(team, paths, [&](int path) {
        const StepRun::DrawnPath drawn = run.draw_path(path);
        return results[path] = input.statistic == Summary::Statistic::max ? drawn.peak : drawn.sum;
      });
      team.team_barrier();
      write(team, run, results, total / paths, &output(task.first_output + index), runs);
    }
  }

  KOKKOS_FUNCTION void write(const device::Team& team, const StepRun& run, const double* results,
                             double drawn_mean, double* place, int pitch) const {
    const Combination& task = run.task;
    const bool is_peak = input.statistic == Summary::Statistic::max;
    const bool is_mean = input.statistic == Summary::Statistic::mean;
    const double mean =
        is_peak && run.steps > 1 ? drawn_mean : device::sum_over(team, run.steps, [&](int i) {
          return run.slot.mean(run.first + i);
        });
    // The members' means may know of demand that is too rare for the knots, and of effects that
    // scatter upward. Paths may also hold more than the mean, since knots are coarse for counts
    // and a floor cuts them off. That excess stays where the level wanders, since a quiet spell may
    // be chance.
    const bool follows_mean =
        !is_peak && (task.is_sparse || run.steps > 1) && drawn_mean > 0 && task.support.lowest >= 0;
    const double to_mean = follows_mean ? device::larger(mean / drawn_mean, 1.0) : 1;
    const double excess =
        follows_mean && run.steps > 1 ? run.steadiness * device::larger(drawn_mean - mean, 0.0) : 0;
    const double divisor = is_mean ? run.steps : 1;

    const device::Extent extent = device::extent_of(team, results, paths);
    double knots[knot_count];
    for (int knot = 0; knot < knot_count; ++knot) {
      const int rank = paths - paths_below(knot);
      const auto ranked = [&](int k) {
        return device::kth_largest(team, results, paths, extent, k);
      };
      knots[knot] = ((ranked(rank) + ranked(rank + 1)) / 2 * to_mean - excess) / divisor;
    }
    if (team.team_rank() != 0) return;

    Support support = task.support;
    const double terms = is_peak || is_mean ? 1 : run.steps;
    support.lowest *= terms;
    support.highest *= terms;
    support.last *= terms;
    if (is_mean) support.grain = 0;
    if (!is_peak && run.steps > 1) {
      lengthen_tails(task, run.steps, run.steadiness, knots);
      if (!task.is_sparse) shape_sum_of_steps(knots, run.steps, support.lowest);
    }
    write_quantiles(task, support, knots, mean / divisor, input.deviates, place, pitch);
  }
};

}  // namespace

void summarize(const SummaryInput& input, const device::Array<double>& output) {
  device::launch_teams("emmsp::fit::summarize", input.steps.combinations.size(),
                       Summarize{input, output});
}

}  // namespace emmsp::fit
