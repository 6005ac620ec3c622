#include "fit/ensemble/summary.hpp"

#include <cmath>

#include "device/launch.hpp"
#include "device/order_statistics.hpp"
#include "device/tiles.hpp"
#include "fit/ensemble/knots.hpp"

namespace emmsp::fit {
namespace {

/// Each has a mirror image among the others, which steadies the median.
constexpr int paths = summary_paths;

/// Close to a standard normal draw, and a function of its arguments alone, so that a result never
/// depends on the threads. SplitMix64 gives four uniform draws to add up.
KOKKOS_FORCEINLINE_FUNCTION double draw(int path, int step) {
  std::uint64_t bits =
      (std::uint64_t{1} * (path / 2) << 32 | static_cast<std::uint64_t>(step + 1)) *
      0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
  bits ^= bits >> 31;
  const auto sum = static_cast<int>((bits & 0xFFFF) + (bits >> 16 & 0xFFFF) +
                                    (bits >> 32 & 0xFFFF) + (bits >> 48));
  return (path % 2 == 0 ? 1 : -1) * (sum - 2 * 0xFFFF) * (1.7320508075688772 / 0x10000);
}

/// The normal distribution's quantile at a knot above the median.
KOKKOS_FORCEINLINE_FUNCTION double normal_deviate(int out) {
  return out == 0   ? 0
         : out == 1 ? 0.2533
         : out == 2 ? 0.5244
         : out == 3 ? 0.8416
         : out == 4 ? 1.2816
                    : 1.96;
}

/// Steps k apart have the correlation shared + (1 - shared) * carried^k.
struct Correlation {
  double shared = 0;
  double carried = 0;

  /// Matches both of the measured correlations, as far as this form can.
  KOKKOS_FUNCTION Correlation(const Verdict& verdict, int steps) {
    const double neighbor = device::smaller(
        device::larger(verdict.neighbor_correlation, verdict.run_correlation), +most_correlation);
    double low = 0;
    double high = neighbor;
    for (int halving = 0; halving < correlation_halvings; ++halving) {
      shared = (low + high) / 2;
      carried = (neighbor - shared) / (1 - shared);
      (shared + (1 - shared) * mean_power(steps) < verdict.run_correlation ? low : high) = shared;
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

/// A team takes one combination, a run of steps at a time, and a thread takes whole paths.
struct Summarize {
  SummaryInput input;
  device::Array<double> output;

  static constexpr device::TeamNeeds needs{.threads = device::tiles::decision_team,
                                           .teams_per_multiprocessor = 2,
                                           .scratch_bytes = device::scratch_for<double>(paths)};

  KOKKOS_FUNCTION void operator()(const device::Team& team, int item) const {
    double* results = device::scratch_array<double>(team, paths);
    const Combination& task = input.combinations(item);
    const Correlation correlation(input.verdicts(item), task.summary_step);
    const int runs = device::divide_up(task.horizon, task.summary_step);
    for (int run = 0; run < runs; ++run) {
      const int first = run * task.summary_step;
      const int steps = device::smaller(task.summary_step, task.horizon - first);
      team.team_barrier();
      const double drawn_sums = device::sum_over(team, paths, [&](int path) {
        const Path drawn = draw_path(task, correlation, path, first, steps);
        results[path] = input.statistic == Summary::Statistic::max ? drawn.peak : drawn.sum;
        return drawn.sum;
      });
      team.team_barrier();
      write(team, task, results, drawn_sums / paths, first, steps,
            &output(task.first_summary + run), runs);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION double column(const Combination& task, int index, int step) const {
    return input.steps(task.first_output + std::int64_t{index} * task.horizon + step);
  }

  /// The step's quantile at which a normal distribution has the given one.
  KOKKOS_FORCEINLINE_FUNCTION double value_at(const Combination& task, int step,
                                              double normal) const {
    const double size = std::fabs(normal);
    int out = 0;
    for (int i = 1; i < median_knot; ++i) out += size > normal_deviate(i) ? 1 : 0;
    const int side = normal < 0 ? -1 : 1;
    const double inner = column(task, 1 + median_knot + side * out, step);
    const double outer = column(task, 1 + median_knot + side * (out + 1), step);
    const double share =
        (size - normal_deviate(out)) / (normal_deviate(out + 1) - normal_deviate(out));
    return device::larger(task.lowest,
                          device::smaller(inner + share * (outer - inner), task.highest));
  }

  struct Path {
    double sum;
    double peak;
  };

  KOKKOS_FUNCTION Path draw_path(const Combination& task, const Correlation& correlation, int path,
                                 int first, int steps) const {
    // The shared error matters most, so it is spread evenly: Tukey's approximation of normal
    // quantiles.
    const int pair = path / 2;
    const double place = 0.5 + (path % 2 == 0 ? 1 : -1) * (pair + 0.5) / paths;
    const double common =
        std::sqrt(correlation.shared) * 4.91 * (std::pow(place, 0.14) - std::pow(1 - place, 0.14));
    const double own_size = std::sqrt(1 - correlation.shared);
    const double fresh = std::sqrt(1 - correlation.carried * correlation.carried);
    double own = draw(path, -1);
    double sum = 0;
    double peak = -device::infinity;
    for (int i = 0; i < steps; ++i) {
      own = correlation.carried * own + fresh * draw(path, i);
      const double value = value_at(task, first + i, common + own_size * own);
      sum += value;
      peak = device::larger(peak, value);
    }
    return {sum, peak};
  }

  KOKKOS_FUNCTION void write(const device::Team& team, const Combination& task,
                             const double* results, double drawn_sum, int first, int steps,
                             double* place, int pitch) const {
    const bool is_peak = input.statistic == Summary::Statistic::max;
    const bool is_mean = input.statistic == Summary::Statistic::mean;
    const double expected_sum =
        device::sum_over(team, steps, [&](int i) { return column(task, 0, first + i); });
    // Much of a sparse series' demand comes from sales too rare for the knots to show.
    const double to_mean = task.is_sparse && drawn_sum > 0 ? expected_sum / drawn_sum : 1;
    const double mean =
        is_peak ? to_mean * device::sum_over(team, paths, [&](int path) { return results[path]; }) /
                      paths
                : expected_sum;
    const double divisor = is_mean ? steps : 1;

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

    for (int knot = 0; is_peak && steps > 1 && knot < knot_count; ++knot) {
      knots[knot] = knots[median_knot] + peak_widening * (knots[knot] - knots[median_knot]);
    }
    const double terms = is_peak || is_mean ? 1 : steps;
    const Domain domain{terms * task.lowest, terms * task.highest, task.usual_change,
                        task.is_whole && !is_mean};
    write_quantiles(knots, domain, input.deviates, place, pitch);
    if (task.gives_mean) place[0] = mean / divisor;
  }
};

}  // namespace

void summarize(const SummaryInput& input, const device::Array<double>& output) {
  device::launch_teams("emmsp::fit::summarize", input.combinations.size(),
                       Summarize{input, output});
}

}  // namespace emmsp::fit
