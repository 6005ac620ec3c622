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

/// The recurrences run on one thread, which would wait for main memory at every row. So the team
/// brings them their rows a tile at a time.
struct RowScratch {
  static constexpr int rows = 256;
  static constexpr int most_states = 1024;

  RowWeight weights[rows];
  float inputs[rows][2];
  float seasons[most_states];
  float factors[widest_table];
};

struct WeighRows {
  Regression regression;
  bool is_first_pass;

  static constexpr device::TeamNeeds needs{.threads = device::tiles::regression_team,
                                           .teams_per_multiprocessor = 4,
                                           .scratch_bytes = device::scratch_for<RowScratch>(1)};

  /// One request's share of the arrays.
  struct Rows {
    const RegressionRequest& request;
    const float* cells;
    RowWeight* weights;
    float* residuals;
    float* seasons;
    RowScratch& scratch;

    [[nodiscard]] KOKKOS_FUNCTION float value(int row) const {
      return cells[std::int64_t{row} * request.width()];
    }
  };

  KOKKOS_FUNCTION void operator()(const device::Team& team, int item) const {
    const RegressionRequest& request = regression.requests(item);
    RowScratch& scratch = *device::scratch_array<RowScratch>(team, 1);
    const Rows rows{request,
                    regression.cells.data() + request.first_cell,
                    regression.weights.data() + request.first_row,
                    regression.residuals.data() + request.first_row,
                    2 * request.period <= RowScratch::most_states
                        ? scratch.seasons
                        : regression.seasons.data() + request.first_phase,
                    scratch};
    RegressionFit& fit = regression.fits(item);
    subtract_effects(team, rows);
    if (is_first_pass) find_gains(team, rows);
    filter_residuals(team, rows, fit);
    reweigh(team, rows, fit);
    if (!is_first_pass) find_gains(team, rows);
  }

  KOKKOS_FUNCTION void subtract_effects(const device::Team& team, const Rows& rows) const {
    const RegressionRequest& request = rows.request;
    const int width = request.width();
    float* factors = rows.scratch.factors;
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

  /// For each tile of rows: the team calls `stage(row, i)` for each, where i is its place in the
  /// tile; one thread calls `recur(row, i)` for each in order; and the team calls `finish(row, i)`.
  template <class Stage, class Recur, class Finish>
  KOKKOS_FORCEINLINE_FUNCTION static void in_tiles(const device::Team& team, const Rows& rows,
                                                   const Stage& stage, const Recur& recur,
                                                   const Finish& finish) {
    device::for_each(team, 2 * rows.request.period, [&](int i) { rows.seasons[i] = 0; });
    for (int first = 0; first < rows.request.rows; first += RowScratch::rows) {
      const int count = device::smaller(rows.request.rows - first, +RowScratch::rows);
      device::for_each(team, count, [&](int i) { stage(first + i, i); });
      team.team_barrier();
      for (int i = 0; team.team_rank() == 0 && i < count; ++i) recur(first + i, i);
      team.team_barrier();
      device::for_each(team, count, [&](int i) { finish(first + i, i); });
    }
    team.team_barrier();
  }

  /// The level and each phase are plain means at first, and later forget at a fixed rate.
  KOKKOS_FUNCTION static void find_gains(const device::Team& team, const Rows& rows) {
    const int period = rows.request.period;
    const auto least_level_gain = static_cast<float>(2 / (1 + rows.request.memory));
    RowScratch& tile = rows.scratch;
    float total = 0;
    int phase = 0;
    const auto stage = [&](int row, int i) { tile.weights[i].robust = rows.weights[row].robust; };
    const auto add_up = [&](int /*row*/, int i) {
      const float before = total;
      tile.inputs[i][0] = total += tile.weights[i].robust;
      tile.inputs[i][1] = period > 1 ? rows.seasons[phase] : before;
      if (period > 1) rows.seasons[phase] += tile.weights[i].robust;
      if (++phase == period) phase = 0;
    };
    in_tiles(team, rows, stage, add_up, [&](int row, int i) {
      const float robust = tile.weights[i].robust;
      const float seen = tile.inputs[i][1];
      RowWeight weight{robust};
      if (robust > 0) {
        weight.root = seen > 0 ? std::sqrt(robust) : 0;
        weight.level_gain = robust * device::larger(least_level_gain, 1 / tile.inputs[i][0]);
        if (period > 1) {
          weight.season_gain = robust * device::larger(+least_season_gain, 1 / (seen + robust)) *
                               (1 - weight.level_gain);
        }
      }
      rows.weights[row] = weight;
    });
  }

  /// Turns the residuals into the filter's errors, and finds the share that the effects explain.
  KOKKOS_FUNCTION static void filter_residuals(const device::Team& team, const Rows& rows,
                                               RegressionFit& fit) {
    const int period = rows.request.period;
    const int first_recent = rows.request.rows - rows.request.recent_rows;
    RowScratch& tile = rows.scratch;
    float levels[2] = {};
    double recent_sizes[2] = {};
    int phase = 0;
    const auto stage = [&](int row, int i) {
      tile.weights[i] = rows.weights[row];
      tile.inputs[i][0] = rows.residuals[row];
      tile.inputs[i][1] = rows.value(row);
    };
    const auto filter = [&](int /*row*/, int i) {
      const RowWeight weight = tile.weights[i];
      EMMSP_UNROLL
      for (int k = 0; k < 2; ++k) {
        if (weight.robust == 0) continue;
        const float season = rows.seasons[2 * phase + k];
        const float error = (tile.inputs[i][k] - season) - levels[k];
        levels[k] += weight.level_gain * error;
        if (period > 1) rows.seasons[2 * phase + k] = season + weight.season_gain * error;
        tile.inputs[i][k] = error;
      }
      if (++phase == period) phase = 0;
    };
    in_tiles(team, rows, stage, filter, [&](int row, int i) {
      const bool is_used = tile.weights[i].root > 0;
      rows.residuals[row] = is_used ? tile.inputs[i][0] : 0;
      for (int k = 0; k < 2 && is_used && row >= first_recent; ++k)
        recent_sizes[k] += std::fabs(tile.inputs[i][k]);
    });
    const double left = device::team_sum(team, recent_sizes[0]);
    const double whole = device::team_sum(team, recent_sizes[1]);
    if (team.team_rank() == 0) fit.explained = whole > 0 ? 1 - left / whole : 0;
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
    const auto per_noise = static_cast<float>(1 / noise);
    const double squares = device::sum_over(team, count, [&](int row) {
      residuals[row] *= per_noise;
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
