// The filter is linear, so the residuals are its errors on the series less the effects. Finding
// them takes a pass over one column, and not over the whole table.
#include <cmath>

#include "device/launch.hpp"
#include "device/team.hpp"
#include "device/tiles.hpp"
#include "fit/regression/parameters.hpp"
#include "fit/regression/regression.hpp"

namespace emmsp::fit {
namespace {

struct WeighRows {
  Regression regression;
  bool is_first_pass;

  static constexpr device::TeamNeeds needs{
      .threads = device::tiles::regression_team,
      .teams_per_multiprocessor = 4,
      .scratch_bytes = device::scratch_for<float>(widest_table)};

  /// One request's share of the arrays.
  struct Rows {
    const RegressionRequest& request;
    const float* cells;
    RowWeight* weights;
    float* residuals;
    float* seasons;

    [[nodiscard]] KOKKOS_FUNCTION float value(int row) const {
      return cells[std::int64_t{row} * request.width()];
    }
  };

  KOKKOS_FUNCTION void operator()(const device::Team& team, int item) const {
    const RegressionRequest& request = regression.requests(item);
    const Rows rows{request, regression.cells.data() + request.first_cell,
                    regression.weights.data() + request.first_row,
                    regression.residuals.data() + request.first_row,
                    regression.seasons.data() + request.first_phase};
    RegressionFit& fit = regression.fits(item);
    subtract_effects(team, rows);
    if (team.team_rank() == 0) {
      if (is_first_pass) find_gains(rows);
      fit.explained = filter_residuals(rows);
    }
    team.team_barrier();
    reweigh(team, rows, fit);
    if (team.team_rank() == 0 && !is_first_pass) find_gains(rows);
  }

  KOKKOS_FUNCTION void subtract_effects(const device::Team& team, const Rows& rows) const {
    const RegressionRequest& request = rows.request;
    const int width = request.width();
    float* factors = device::scratch_array<float>(team, widest_table);
    device::for_each(team, width, [&](int column) {
      const std::int64_t regressor = request.first_column + column - 1;
      if (column == 0 || column > request.regressors) {
        factors[column] = column == 0 ? 1 : 0;
      } else {
        factors[column] = -static_cast<float>(is_first_pass ? regression.priors(regressor).mean
                                                            : regression.effects(regressor));
      }
    });
    team.team_barrier();
    device::for_each(team, request.rows, [&](int row) {
      const float* cells = rows.cells + std::int64_t{row} * width;
      device::Lanes<float> sums{};
      for (int column = 0; column < width; column += device::lane_count<float>)
        sums += device::load(cells + column) * device::load(factors + column);
      rows.residuals[row] = device::sum_of_lanes<float>(sums);
      if (is_first_pass) rows.weights[row].robust = std::isnan(cells[0]) ? 0 : 1;
    });
    team.team_barrier();
  }

  /// The level and each phase are plain means at first, and later forget at a fixed rate.
  KOKKOS_FUNCTION static void find_gains(const Rows& rows) {
    const int period = rows.request.period;
    const auto least_level_gain = static_cast<float>(2 / (1 + rows.request.memory));
    float* seen = rows.seasons;
    for (int phase = 0; phase < period; ++phase) seen[phase] = 0;
    float total = 0;
    for (int row = 0, phase = 0; row < rows.request.rows; ++row) {
      const float robust = rows.weights[row].robust;
      RowWeight weight{robust};
      if (robust > 0) {
        weight.root = seen[phase] > 0 ? std::sqrt(robust) : 0;
        total += robust;
        seen[phase] += robust;
        weight.level_gain = robust * device::larger(least_level_gain, 1 / total);
        if (period > 1) {
          weight.season_gain = robust * device::larger(+least_season_gain, 1 / seen[phase]) *
                               (1 - weight.level_gain);
        }
      }
      rows.weights[row] = weight;
      if (++phase == period) phase = 0;
    }
  }

  /// Turns the residuals into the filter's errors, and returns the share that the effects explain.
  KOKKOS_FUNCTION static double filter_residuals(const Rows& rows) {
    const RegressionRequest& request = rows.request;
    for (int i = 0; i < 2 * request.period; ++i) rows.seasons[i] = 0;
    float levels[2] = {};
    double recent_sizes[2] = {};
    for (int row = 0, phase = 0; row < request.rows; ++row) {
      const RowWeight weight = rows.weights[row];
      float errors[2] = {rows.residuals[row], rows.value(row)};
      for (int i = 0; i < 2 && weight.robust > 0; ++i) {
        float& season = rows.seasons[2 * phase + i];
        errors[i] -= levels[i] + season;
        levels[i] += weight.level_gain * errors[i];
        season += weight.season_gain * errors[i];
        if (weight.root > 0 && row >= request.rows - request.recent_rows)
          recent_sizes[i] += std::fabs(errors[i]);
      }
      rows.residuals[row] = weight.root > 0 ? errors[0] : 0;
      if (++phase == request.period) phase = 0;
    }
    return recent_sizes[1] > 0 ? 1 - recent_sizes[0] / recent_sizes[1] : 0;
  }

  KOKKOS_FUNCTION void reweigh(const device::Team& team, const Rows& rows,
                               RegressionFit& fit) const {
    const int count = rows.request.rows;
    float* residuals = rows.residuals;
    const double used =
        device::sum_over(team, count, [&](int row) { return rows.weights[row].root > 0 ? 1 : 0; });
    const double divisor = device::larger(used, 1.0);
    const double mean_size =
        device::sum_over(team, count, [&](int row) { return std::fabs(residuals[row]); }) / divisor;
    const auto limit = static_cast<float>(
        huber_deviations * device::larger(deviation_per_mean_residual * mean_size, +least_noise));
    const double weighted_squares = device::sum_over(team, count, [&](int row) {
      const float residual = residuals[row];
      const float robust = is_first_pass ? 1 : limit / device::larger(std::fabs(residual), limit);
      if (rows.weights[row].root > 0) rows.weights[row].robust = robust;
      residuals[row] = robust * residual;
      return robust * residual * residual;
    });
    const double noise = device::larger(std::sqrt(weighted_squares / divisor), +least_noise);
    const double squares = device::sum_over(team, count, [&](int row) {
      residuals[row] /= static_cast<float>(noise);
      return residuals[row] * residuals[row];
    });
    team.team_barrier();
    const double products = device::sum_over(
        team, count - 1, [&](int row) { return residuals[row] * residuals[row + 1]; });
    const double correlation = products > 0 ? products / squares : 0;
    const double capped = device::smaller(correlation, +most_residual_correlation);
    if (team.team_rank() != 0) return;
    fit.used_rows = static_cast<int>(used);
    fit.noise = noise;
    fit.independence = (1 - capped) / (1 + capped);
  }
};

}  // namespace

void weigh_rows(const Regression& regression, bool is_first_pass) {
  device::launch_teams("emmsp::fit::weigh_rows", regression.requests.size(),
                       WeighRows{regression, is_first_pass});
}

}  // namespace emmsp::fit
