#include "fit/bank/factor_effects.hpp"

#include <algorithm>
#include <cmath>

#include "device/capacity.hpp"
#include "device/launch.hpp"
#include "device/team.hpp"
#include "device/tiles.hpp"

namespace emmsp::fit {
namespace {

constexpr int filter_groups = filters_used / float_lanes;

/// Doubles for one filter: the products of its errors, their Cholesky factor, and its solution.
KOKKOS_INLINE_FUNCTION int system_size(int columns) { return (2 * columns + 1) * columns; }

/// One filter's regression. The factors are the first columns, and the series is the last.
struct Regression {
  double* memory;
  int factors;

  KOKKOS_FUNCTION double& product(int i, int j) const { return memory[i * (factors + 1) + j]; }
  KOKKOS_FUNCTION double& root(int i, int j) const { return product(factors + 1 + i, j); }
  KOKKOS_FUNCTION double& effect(int i) const { return product(2 * factors + 2, i); }
  KOKKOS_FUNCTION double& log_likelihood() const { return effect(factors); }

  /// Each factor's penalty is a share of its own sum of squares, so its unit plays no part. Returns
  /// the series' sum of squares that is left.
  KOKKOS_FUNCTION double solve(double penalty) const {
    for (int i = 0; i <= factors; ++i) {
      for (int j = 0; j <= i; ++j) {
        double sum = product(i, j) * (i == j && i < factors ? 1 + penalty : 1);
        for (int k = 0; k < j; ++k) sum -= root(i, k) * root(j, k);
        root(i, j) = i == j ? std::sqrt(device::larger(sum, +least_squares)) : sum / root(j, j);
      }
    }
    for (int i = factors - 1; i >= 0; --i) {
      double sum = root(factors, i);
      for (int k = i + 1; k < factors; ++k) sum -= root(k, i) * effect(k);
      effect(i) = sum / root(i, i);
    }
    return root(factors, factors) * root(factors, factors);
  }

  /// The less the factors explain beyond what chance would, the more their effects are shrunk.
  KOKKOS_FUNCTION double solve_with_shrinkage(int count) const {
    const double by_chance = static_cast<double>(factors) / count;
    const double left =
        device::smaller(solve(least_penalty) / (product(factors, factors) + least_squares), 1.0);
    return solve(least_penalty +
                 by_chance * left / device::larger(1 - left - by_chance, +least_explained_share));
  }
};

/// Each team takes every so many requests, in working memory of its own.
struct RegressOnFactors {
  SlotTable slot_table;
  device::Array<BankRequest> requests;
  Gains gains;
  device::Array<FilterRates> rates;
  device::Array<float> errors;
  device::Array<double> systems;
  device::Array<double> effects;
  int longest;
  int most_factors;

  static constexpr device::TeamNeeds needs{.threads = device::tiles::factor_team,
                                           .teams_per_multiprocessor = 2};

  /// One request's columns, and the team's memory for them.
  struct FactorColumns {
    const device::StoredSeries& series;
    int start;
    int length;
    float* errors;  ///< By column, time and filter.
    double* systems;
    double* ranges;

    KOKKOS_FUNCTION int columns() const { return series.factor_count + 1; }
    KOKKOS_FUNCTION const double* column(int c) const {
      return (c < series.factor_count ? series.factor(c) : series.values) + start;
    }
    KOKKOS_FUNCTION bool has_error(int time) const {
      return time > 0 && is_known(series.readings[start + time]);
    }
    KOKKOS_FUNCTION float* errors_at(int c, int time) const {
      return errors + (c * length + time) * filters_used;
    }
    KOKKOS_FUNCTION Regression regression(int filter) const {
      return {systems + filter * system_size(columns()), series.factor_count};
    }
  };

  KOKKOS_FUNCTION static std::size_t floats_each(int points, int factors) {
    return std::size_t{filters_used} * points * (factors + 1);
  }
  KOKKOS_FUNCTION static std::size_t doubles_each(int factors) {
    return std::size_t{filters_used} * system_size(factors + 1) + factors + 1;
  }

  KOKKOS_FUNCTION void operator()(const device::Team& team, int item) const {
    double* doubles = systems.data() + team.league_rank() * doubles_each(most_factors);
    const BankRequest& request = requests(item);
    if (!request.uses_factors) return;
    const FactorColumns work{
        slot_table.series(request.target.series),
        request.start,
        request.target.origin - request.start,
        errors.data() + team.league_rank() * floats_each(longest, most_factors),
        doubles + most_factors + 1,
        doubles};
    device::for_each(team, work.columns(), [&](int c) { work.ranges[c] = range_of(work, c); });
    team.team_barrier();
    device::for_each_cell(team, work.columns(), filter_groups,
                          [&](int c, int group) { filter_column(work, c, group * float_lanes); });
    team.team_barrier();
    device::for_each_cell(team, work.columns() * work.columns(), filter_groups,
                          [&](int pair, int group) { multiply(work, pair, group * float_lanes); });
    team.team_barrier();
    device::for_each(team, filters_used, [&](int filter) { regress(work, filter); });
    team.team_barrier();
    device::for_each(team, work.series.factor_count, [&](int f) {
      effects(std::int64_t{item} * most_factors + f) = mean_effect(work, f);
    });
  }

  KOKKOS_FUNCTION static double range_of(const FactorColumns& work, int c) {
    const double* values = work.column(c);
    double range = 0;
    for (int t = 1; t < work.length; ++t)
      range = device::larger(range, std::fabs(values[t] - values[0]));
    return range > 0 ? range : 1;
  }

  /// Stores the filters' errors on one column, each divided by its deviation.
  KOKKOS_FUNCTION void filter_column(const FactorColumns& work, int c, int filter) const {
    const double* values = work.column(c);
    FilterStates states{};
    for (int t = 0; t < work.length; ++t) {
      Floats scaled{};
      if (work.has_error(t)) {
        const auto value = static_cast<float>((values[t] - values[0]) / work.ranges[c]);
        const Floats error = value - states.expected(gains.waves_at(t), gains.states);
        const float* row = gains.row(t) + filter;
        states.correct(row, gains.states, error);
        scaled = error / device::load(row + (gains.states + Gains::deviation) * bank_filters);
      }
      device::store(work.errors_at(c, t) + filter, scaled);
      advance_trend(states.of, rates(0), filter);
    }
  }

  KOKKOS_FUNCTION static void multiply(const FactorColumns& work, int pair, int filter) {
    const int i = pair / work.columns();
    const int j = pair % work.columns();
    if (j > i) return;
    Floats sum{};
    for (int t = 0; t < work.length; ++t) {
      sum +=
          device::load(work.errors_at(i, t) + filter) * device::load(work.errors_at(j, t) + filter);
    }
    for (int k = 0; k < float_lanes; ++k)
      work.regression(filter + k).product(i, j) = device::lane(sum, k);
  }

  KOKKOS_FUNCTION void regress(const FactorColumns& work, int filter) const {
    int count = 0;
    double log_variances = 0;
    for (int t = 0; t < work.length; ++t) {
      if (!work.has_error(t)) continue;
      ++count;
      log_variances += gains.row(t)[(gains.states + Gains::log_variance) * bank_filters + filter];
    }
    const Regression regression = work.regression(filter);
    const double left = regression.solve_with_shrinkage(device::larger(count, 1));
    regression.log_likelihood() =
        -0.5 * (count * std::log(left) + log_variances) / (1 + 1.0 * count / most_effective_errors);
  }

  /// Over the filters, weighted by their likelihoods, and in the series' own units.
  KOKKOS_FUNCTION static double mean_effect(const FactorColumns& work, int factor) {
    double best = work.regression(0).log_likelihood();
    for (int i = 1; i < filters_used; ++i)
      best = device::larger(best, work.regression(i).log_likelihood());
    double sum = 0;
    double total = 0;
    for (int i = 0; i < filters_used; ++i) {
      const double weight = std::exp(work.regression(i).log_likelihood() - best);
      sum += weight * work.regression(i).effect(factor);
      total += weight;
    }
    return sum / total * (work.ranges[work.series.factor_count] / work.ranges[factor]);
  }
};

}  // namespace

void FactorRegression::run(const SlotTable& slot_table, const device::Array<BankRequest>& requests,
                           const Gains& gains, const device::Array<FilterRates>& rates, int longest,
                           int most_factors, const device::Array<double>& effects) {
  const std::size_t floats = RegressOnFactors::floats_each(longest, most_factors);
  const std::size_t doubles = RegressOnFactors::doubles_each(most_factors);
  const std::size_t teams = device::teams_within(RegressOnFactors::needs, requests.size(),
                                                 sizeof(float) * floats + sizeof(double) * doubles,
                                                 device::chunk_bytes());
  device::launch_on_teams(
      "emmsp::fit::factor_effects", teams, requests.size(),
      RegressOnFactors{slot_table, requests, gains, rates, errors_.take(teams * floats),
                       systems_.take(teams * doubles), effects, longest, most_factors});
}

}  // namespace emmsp::fit
