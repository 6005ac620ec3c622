#include "fit/bank/gain_table.hpp"

#include <algorithm>
#include <cmath>

#include "device/launch.hpp"
#include "device/team.hpp"
#include "device/tiles.hpp"

namespace emmsp::fit {
namespace {

/// A cycle of even length has no sine at its highest harmonic, where every value would be 0.
KOKKOS_INLINE_FUNCTION int waves_of(const Cycle& cycle) {
  return 2 * cycle.harmonics -
         (cycle.harmonics > 0 && 2.0 * cycle.harmonics == cycle.length ? 1 : 0);
}

/// Which sine or cosine a state is. `cycle` is -1 for any other state.
struct Wave {
  int cycle = -1;
  int harmonic = 0;
  bool is_sine = false;

  KOKKOS_FUNCTION Wave(const Cycles& cycles, int state) {
    int index = state - first_wave;
    for (int c = 0; c < 2 && index >= 0; index -= waves_of(cycles.of[c++])) {
      if (index >= waves_of(cycles.of[c])) continue;
      cycle = c;
      harmonic = index / 2 + 1;
      is_sine = index % 2 == 1;
    }
  }
};

struct TabulateWaves {
  Cycles cycles;
  Gains gains;

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    constexpr double turn = 6.283185307179586;
    const std::int64_t time = cell / gains.states;
    const int state = static_cast<int>(cell % gains.states);
    const Wave wave(cycles, state);
    double value = state == level_state || state == transient_state ? 1 : 0;
    if (wave.cycle >= 0) {
      const double angle =
          turn * static_cast<double>(wave.harmonic * time) / cycles.of[wave.cycle].length;
      value = wave.is_sine ? std::sin(angle) : std::cos(angle);
    }
    gains.waves[cell] = static_cast<float>(value);
  }
};

/// One filter's covariance matrix, as it evolves from one point to the next.
class Covariance {
 public:
  static constexpr int scratch_size = (most_states + 2) * most_states;

  KOKKOS_FUNCTION Covariance(const device::Team& team, const Filter& filter, const Cycles& cycles,
                             int states)
      : team_(team),
        filter_(filter),
        states_(states),
        cells_(device::scratch_array<double>(team, scratch_size)),
        shocks_(cells_ + most_states * most_states),
        product_(shocks_ + most_states) {
    device::for_each(team, scratch_size, [&](int i) { cells_[i] = 0; });
    team.team_barrier();
    device::for_each(team, states, [&](int state) { set_prior(cycles, state); });
    team.team_barrier();
    for (int state = first_wave; state < states; ++state) {
      if (!Wave(cycles, state).is_sine) wave_shocks_ += shocks_[state];
    }
  }

  /// Takes in one reading, and writes this filter's part of the table's row.
  KOKKOS_FUNCTION void observe(const float* waves, float* row) {
    device::for_each(team_, device::divide_up(states_, +width), [&](int vector) {
      device::store(product_ + vector * width, times_columns(waves, vector));
    });
    team_.team_barrier();
    double variance = filter_.noise;
    for (int i = 0; i < states_; ++i) variance += waves[i] * product_[i];
    const double inverse = 1 / variance;
    device::for_each(team_, states_, [&](int i) {
      row[i * bank_filters] = static_cast<float>(product_[i] * inverse);
    });
    if (team_.team_rank() == 0) {
      float* extras = row + states_ * bank_filters;
      extras[Gains::inverse_variance * bank_filters] = static_cast<float>(inverse);
      extras[Gains::deviation * bank_filters] = static_cast<float>(std::sqrt(variance));
      extras[Gains::log_variance * bank_filters] = static_cast<float>(std::log(variance));
    }
    device::for_each_cell(
        team_, states_, device::divide_up(states_, +width), [&](int i, int vector) {
          // The product of two states comes first, so that the matrix stays exactly symmetric.
          const auto outer = product_[i] * device::load(product_ + vector * width);
          double* cell = &at(i, vector * width);
          device::store(cell, device::load(cell) - outer * inverse);
        });
    team_.team_barrier();
  }

  /// Moves on by one point.
  KOKKOS_FUNCTION void advance() {
    device::for_each(team_, states_, [&](int column) { move(&at(0, column), most_states); });
    team_.team_barrier();
    device::for_each(team_, states_, [&](int row) {
      move(&at(row, 0), 1);
      at(row, row) += shocks_[row];
    });
    team_.team_barrier();
  }

  /// The variance of the forecast `step` points after the next one, whose waves are given.
  KOKKOS_FUNCTION double forecast_variance(const float* waves, int step) const {
    const double damping = filter_.damping;
    const double damped = std::pow(damping, step);
    const double decayed = std::pow(filter_.persistence, step);
    const double slope_reach = damping / (1 - damping);
    double shares[most_states] = {1, slope_reach * (1 - damped), 1.0 * step, decayed};
    for (int i = first_wave; i < states_; ++i) shares[i] = waves[i];

    device::Lanes<double> of_state{};
    for (int vector = 0; vector * width < states_; ++vector) {
      of_state += device::load(shares + vector * width) * times_columns(shares, vector);
    }
    // The shocks still to come add geometric series.
    const double of_slope =
        step - 2 * (1 - damped) / (1 - damping) + (1 - damped * damped) / (1 - damping * damping);
    const double of_transient =
        (1 - decayed * decayed) / (1 - filter_.persistence * filter_.persistence);
    return filter_.noise + device::sum_of_lanes<double>(of_state) +
           step * (shocks_[level_state] + wave_shocks_) +
           shocks_[slope_state] * slope_reach * slope_reach * of_slope +
           shocks_[transient_state] * of_transient;
  }

 private:
  static constexpr int width = device::lane_count<double>;
  static_assert(most_states % width == 0);

  KOKKOS_FORCEINLINE_FUNCTION double& at(int row, int column) const {
    return cells_[row * most_states + column];
  }

  template <class Number>
  KOKKOS_FORCEINLINE_FUNCTION device::Lanes<double> times_columns(const Number* by_row,
                                                                  int vector) const {
    device::Lanes<double> even{};
    device::Lanes<double> odd{};
    for (int i = 0; i < states_; i += 2) {
      even += static_cast<double>(by_row[i]) * device::load(&at(i, vector * width));
      odd += static_cast<double>(by_row[i + 1]) * device::load(&at(i + 1, vector * width));
    }
    return even + odd;
  }

  KOKKOS_FORCEINLINE_FUNCTION void move(double* state, int stride) const {
    state[slope_state * stride] *= filter_.damping;
    state[level_state * stride] += state[slope_state * stride] + state[drift_state * stride];
    state[transient_state * stride] *= filter_.persistence;
  }

  KOKKOS_FUNCTION void set_prior(const Cycles& cycles, int state) const {
    constexpr double unknown_level = 1e6;
    double& variance = at(state, state);
    double& shock = shocks_[state];
    if (state == level_state) {
      variance = unknown_level;
      shock = filter_.level;
    } else if (state == slope_state) {
      variance = filter_.slope;
      shock = filter_.slope * (1 - filter_.damping * filter_.damping);
    } else if (state == drift_state) {
      variance = filter_.drift;
    } else if (state == transient_state) {
      variance = filter_.transient / (1 - filter_.persistence * filter_.persistence);
      shock = filter_.transient;
    } else if (const Wave wave(cycles, state); wave.cycle >= 0) {
      const Filter::Season& season = filter_.seasons[wave.cycle];
      double total = 0;
      for (int j = 1; j <= cycles.of[wave.cycle].harmonics; ++j)
        total += std::pow(1.0 * j, -season.falloff);
      const double share = std::pow(1.0 * wave.harmonic, -season.falloff) / total;
      variance = season.size * share;
      shock = season.change * share / cycles.of[wave.cycle].length;
    }
  }

  const device::Team& team_;
  const Filter& filter_;
  int states_;
  double* cells_;
  double* shocks_;          ///< The variance that each state gains in a step.
  double* product_;         ///< Of the matrix and the waves.
  double wave_shocks_ = 0;  ///< What the waves' shocks add to a value's variance.
};

/// A team takes one filter through every point.
struct TabulateGains {
  device::Array<Filter> filters;
  Cycles cycles;
  Gains gains;
  int longest;

  static constexpr device::TeamNeeds needs{
      .threads = device::tiles::gain_team,
      .scratch_bytes = device::scratch_for<double>(Covariance::scratch_size)};

  KOKKOS_FUNCTION void operator()(const device::Team& team) const {
    const int filter = team.league_rank();
    Covariance covariance(team, filters(filter), cycles, gains.states);
    for (int length = 1, rung = gains.first_length_rung; length <= longest; ++length) {
      covariance.observe(gains.waves_at(length - 1), gains.row(length - 1) + filter);
      covariance.advance();
      if (length != LengthLadder::count_at(rung)) continue;
      ++rung;
      device::for_each(team, gains.step_rungs, [&](int step_rung) {
        const int step = StepLadder::count_at(step_rung);
        gains.variance(length, step_rung)[filter] =
            static_cast<float>(covariance.forecast_variance(gains.waves_at(length + step), step));
      });
    }
  }
};

}  // namespace

Gains GainTable::covering(const device::Array<Filter>& filters, const Cycles& cycles,
                          TableExtent needed) {
  if (extent_.longest > 0 && cycles == cycles_) {
    if (needed.shortest >= extent_.shortest && needed.longest <= extent_.longest &&
        needed.horizon <= extent_.horizon) {
      return gains_;
    }
    // With room to spare, a run of ever longer series makes only a few tables.
    if (needed.longest > extent_.longest) needed.longest += needed.longest / 4;
    needed = {1, std::max(needed.longest, extent_.longest),
              std::max(needed.horizon, extent_.horizon)};
  }
  extent_ = {};  // Should an allocation fail, there is no table.
  gains_.states =
      device::round_up(first_wave + waves_of(cycles.of[0]) + waves_of(cycles.of[1]), +state_group);
  gains_.first_length_rung = LengthLadder::rung_below(needed.shortest);
  gains_.step_rungs = StepLadder::rung_below(needed.horizon - 1) + 2;
  const int length_rungs = LengthLadder::rung_below(needed.longest) - gains_.first_length_rung + 1;
  const int times = needed.longest + StepLadder::count_at(gains_.step_rungs);
  gains_.rows = rows_.take(std::size_t{1} * needed.longest * gains_.row_size()).data();
  gains_.waves = waves_.take(std::size_t{1} * times * gains_.states).data();
  gains_.variances = variances_.take(length_rungs * gains_.step_rungs * bank_filters).data();

  Kokkos::parallel_for("emmsp::fit::tabulate_waves", device::Range(0, times * gains_.states),
                       TabulateWaves{cycles, gains_});
  device::launch_teams("emmsp::fit::tabulate_gains", bank_filters,
                       TabulateGains{filters, cycles, gains_, needed.longest});
  cycles_ = cycles;
  extent_ = needed;
  return gains_;
}

}  // namespace emmsp::fit
