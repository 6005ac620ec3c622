#include "fit/ensemble/summary.hpp"

#include <cmath>

#include "device/launch.hpp"
#include "device/order_statistics.hpp"
#include "device/tiles.hpp"
#include "fit/ensemble/knots.hpp"
#include "fit/ensemble/spikes.hpp"

namespace emmsp::fit {
namespace {

/// Each has a mirror image among the others, which steadies the median.
constexpr int paths = summary_paths;

/// Random bits that are a function of the arguments alone, so that a result never depends on the
/// threads. This is SplitMix64.
KOKKOS_FORCEINLINE_FUNCTION std::uint64_t random_bits(int stream, int step) {
  std::uint64_t bits = (std::uint64_t{1} * stream << 32 | static_cast<std::uint64_t>(step + 1)) *
                       0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
  return bits ^ bits >> 31;
}

/// Close to a standard normal draw: the sum of four uniform ones, whose variance is a third.
KOKKOS_FORCEINLINE_FUNCTION double draw(int path, int step) {
  constexpr double root_of_three = 1.7320508075688772;
  const std::uint64_t bits = random_bits(path / 2, step);
  const auto sum = static_cast<int>((bits & 0xFFFF) + (bits >> 16 & 0xFFFF) +
                                    (bits >> 32 & 0xFFFF) + (bits >> 48));
  return (path % 2 == 0 ? 1 : -1) * (sum - 2 * 0xFFFF) * (root_of_three / 0x10000);
}

/// Normal quantiles that are evenly spread over the paths, by Tukey's approximation.
KOKKOS_FORCEINLINE_FUNCTION double spread_evenly(int path) {
  constexpr double power = 0.14;
  constexpr double scale = 4.91;
  const int pair = path / 2;
  const double place = 0.5 + (path % 2 == 0 ? 1 : -1) * (pair + 0.5) / paths;
  return scale * (std::pow(place, power) - std::pow(1 - place, power));
}

/// Steps k apart have the correlation shared + (1 - shared) * carried^k.
struct Correlation {
  double shared = 0;
  double carried = 0;

  /// Matches both of the measured correlations, as far as this form can.
  KOKKOS_FUNCTION Correlation(const Diagnostics& diagnostics, int steps) {
    const double neighbor = device::smaller(
        device::larger(diagnostics.neighbor_correlation, diagnostics.run_correlation),
        +most_correlation);
    double low = 0;
    double high = neighbor;
    for (int halving = 0; halving < correlation_halvings; ++halving) {
      shared = (low + high) / 2;
      carried = (neighbor - shared) / (1 - shared);
      (shared + (1 - shared) * mean_power(steps) < diagnostics.run_correlation ? low : high) =
          shared;
    }
  }

  /// Of `carried`, over all pairs of different steps.
  [[nodiscard]] KOKKOS_FUNCTION double mean_power(int steps) const {
    if (steps < 2) return carried;
    const double sum =
        carried / (1 - carried) * (steps - (1 - std::pow(carried, 1.0 * steps)) / (1 - carried));
    return 2 * sum / steps / (steps - 1);
  }
};

/// The step's quantile at which a normal distribution has the given one.
KOKKOS_FORCEINLINE_FUNCTION double value_at(Slot slot, int step, double normal) {
  const auto deviate = [](int out) { return knot_normal_deviate(median_knot + out); };
  const double size = std::fabs(normal);
  int out = 0;
  for (int i = 1; i < median_knot; ++i) out += size > deviate(i) ? 1 : 0;
  const int side = normal < 0 ? -1 : 1;
  const double inner = slot.quantile(median_knot + side * out, step);
  const double outer = slot.quantile(median_knot + side * (out + 1), step);
  return inner + (size - deviate(out)) / (deviate(out + 1) - deviate(out)) * (outer - inner);
}

/// A floor cuts the lower tail short, so only a series without one has both lengthened.
KOKKOS_INLINE_FUNCTION void lengthen_tails(const Combination& task, int steps, double* knots) {
  const double median = knots[median_knot];
  const double length = device::larger(1.0 * steps / steps_of_shared_error, 1.0);
  for (int knot = 0; knot < knot_count; ++knot) {
    double scale = task.is_sparse ? 1 : sum_decile_scale;
    if (knot == 0) scale = task.support.lowest < 0 ? sum_tail_scale : 1;
    if (knot == knot_count - 1)
      scale = sum_tail_scale * (task.is_sparse ? std::pow(length, +sparse_tail_power) : 1);
    knots[knot] = median + scale * (knots[knot] - median);
  }
}

/// One run of a forecast's steps.
struct StepRun {
  const Combination& task;
  Slot slot;
  const Correlation& correlation;
  const Spikes& spikes;
  int first;
  int steps;

  struct DrawnPath {
    double sum;
    double peak;  ///< The caller's peak, which is the least value of a negated series.
  };

  [[nodiscard]] KOKKOS_FUNCTION DrawnPath draw_path(int path) const {
    // The shared error matters most, so it is spread evenly.
    const double common = std::sqrt(correlation.shared) * spread_evenly(path);
    const double own_size = std::sqrt(1 - correlation.shared);
    const double fresh = std::sqrt(1 - correlation.carried * correlation.carried);
    const double sign = task.support.is_negated ? -1 : 1;
    double own = draw(path, -1);
    double sum = 0;
    double peak = -device::infinity;
    for (int step = first; step < first + steps; ++step) {
      own = correlation.carried * own + fresh * draw(path, step - first);
      double value = value_at(slot, step, common + own_size * own);
      const double median = slot.quantile(median_knot, step);
      const double rare =
          median + spikes.drawn(random_bits(paths + path, step - first), median, slot.mean(step));
      if (steps > 1 && rare > slot.quantile(knot_count - 1, step))
        value = device::larger(value, rare);
      if (steps > 1 && rare < slot.quantile(0, step)) value = device::smaller(value, rare);
      value = within(task.support, value);
      sum += value;
      peak = device::larger(peak, sign * value);
    }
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
    const Correlation correlation(input.all_diagnostics(item), task.summary_step);
    const Spikes spikes(team, input.series(task.series), task);
    const int runs = device::divide_up(task.steps, task.summary_step);
    for (int index = 0; index < runs; ++index) {
      const int first = index * task.summary_step;
      const StepRun run{task,        input.steps.of(task),
                        correlation, spikes,
                        first,       device::smaller(task.summary_step, task.steps - first)};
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
    // The members' means may know of demand that is too rare for the knots. Paths that hold more
    // than the mean are left so, since a quiet spell may be chance.
    const double to_mean = task.is_sparse && !is_peak && drawn_mean > 0 && task.support.lowest >= 0
                               ? device::larger(mean / drawn_mean, 1.0)
                               : 1;
    const double divisor = is_mean ? run.steps : 1;

    const device::Extent extent = device::extent_of(team, results, paths);
    double knots[knot_count];
    for (int knot = 0; knot < knot_count; ++knot) {
      const int rank = static_cast<int>(std::round((1 - knot_probability(knot)) * paths));
      const auto ranked = [&](int k) {
        return device::kth_largest(team, results, paths, extent, k);
      };
      knots[knot] = (ranked(rank) + ranked(rank + 1)) / 2 * to_mean / divisor;
    }
    if (team.team_rank() != 0) return;
    if (!is_peak && run.steps > 1) lengthen_tails(task, run.steps, knots);

    Support support = task.support;
    const double terms = is_peak || is_mean ? 1 : run.steps;
    support.lowest *= terms;
    support.highest *= terms;
    support.last *= terms;
    if (is_mean) support.grain = 0;
    write_quantiles(task, support, knots, mean / divisor, input.deviates, place, pitch);
  }
};

}  // namespace

void summarize(const SummaryInput& input, const device::Array<double>& output) {
  device::launch_teams("emmsp::fit::summarize", input.steps.combinations.size(),
                       Summarize{input, output});
}

}  // namespace emmsp::fit
