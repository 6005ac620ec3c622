// The covariance matrices of as many filters as there are lanes, from one point to the next.
#pragma once

#include <cmath>

#include "device/team.hpp"
#include "fit/bank/gain_table.hpp"

namespace emmsp::fit {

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

KOKKOS_FORCEINLINE_FUNCTION void store_as_floats(float* to, const device::Lanes<double>& values) {
  for (int i = 0; i < device::lane_count<double>; ++i)
    to[i] = static_cast<float>(device::lane(values, i));
}

/// The matrices are symmetric, so only their lower triangles are kept. A thread takes a row.
class Covariance {
  using Doubles = device::Lanes<double>;
  static constexpr int triangle = most_states * (most_states + 1) / 2;

 public:
  static constexpr int width = device::lane_count<double>;
  static constexpr int doubles = (triangle + 2 * most_states) * width;

  KOKKOS_FUNCTION Covariance(const device::Team& team, const Filter* filters, const Cycles& cycles,
                             int states, double* memory)
      : team_(team),
        states_(states),
        cells_(memory),
        noise_(device::lanes_from<double>([&](int i) { return filters[i].noise; })),
        damping_(device::lanes_from<double>([&](int i) { return filters[i].damping; })),
        persistence_(device::lanes_from<double>([&](int i) { return filters[i].persistence; })) {
    device::for_each(team, doubles, [&](int i) { cells_[i] = 0; });
    team.team_barrier();
    device::for_each_cell(team, states, width, [&](int state, int lane) {
      set_prior(filters[lane], cycles, state, cell(state, state)[lane], shock(state)[lane]);
    });
    team.team_barrier();
    for (int state = first_wave; state < states; ++state) {
      if (!Wave(cycles, state).is_sine) wave_shocks_ += device::load(shock(state));
    }
  }

  /// Takes in one reading, and writes these filters' part of the table's row.
  KOKKOS_FUNCTION void observe(const float* waves, float* row) const {
    device::for_each(team_, states_, [&](int i) {
      Doubles along{};
      Doubles down{};
      for (int j = 0; j < i; ++j) along += static_cast<double>(waves[j]) * at(i, j);
      for (int j = i; j < states_; ++j) down += static_cast<double>(waves[j]) * at(j, i);
      device::store(product(i), along + down);
    });
    team_.team_barrier();
    Doubles variance = noise_;
    for (int i = 0; i < states_; ++i)
      variance += static_cast<double>(waves[i]) * device::load(product(i));
    const Doubles inverse = 1 / variance;
    device::for_each(team_, states_, [&](int i) {
      const Doubles gain = device::load(product(i)) * inverse;
      store_as_floats(row + i * bank_filters, gain);
      for (int j = 0; j <= i; ++j)
        device::store(cell(i, j), at(i, j) - gain * device::load(product(j)));
    });
    if (team_.team_rank() == team_.team_size() - 1) {
      float* extras = row + states_ * bank_filters;
      store_as_floats(extras + Gains::inverse_variance * bank_filters, inverse);
      store_as_floats(extras + Gains::deviation * bank_filters, device::square_root(variance));
      store_as_floats(
          extras + Gains::log_variance * bank_filters,
          device::lanes_from<double>([&](int i) { return std::log(device::lane(variance, i)); }));
    }
    team_.team_barrier();
  }

  /// Moves on by one point. Only the states before the waves move.
  KOKKOS_FUNCTION void advance() const {
    device::for_each(team_, states_ - first_wave + 1, [&](int part) {
      if (part == 0) return advance_corner();
      const int row = first_wave + part - 1;
      Doubles with_trend[first_wave];
      for (int j = 0; j < first_wave; ++j) with_trend[j] = at(row, j);
      move(with_trend, 1);
      for (int j = 0; j < first_wave; ++j) device::store(cell(row, j), with_trend[j]);
      device::store(cell(row, row), at(row, row) + device::load(shock(row)));
    });
    team_.team_barrier();
  }

  /// The variance of the forecast `step` points after the next one, whose waves are given.
  KOKKOS_FUNCTION Doubles forecast_variance(const float* waves, int step) const {
    const Doubles damped = power(damping_, step);
    const Doubles decayed = power(persistence_, step);
    const Doubles slope_reach = damping_ / (1 - damping_);
    const double steps = step;
    Doubles shares[most_states] = {device::splat(1.0), slope_reach * (1 - damped),
                                   device::splat(steps), decayed};
    for (int i = first_wave; i < states_; ++i) shares[i] = device::splat<double>(waves[i]);

    Doubles of_states{};
    for (int i = 0; i < states_; ++i) {
      Doubles with_earlier{};
      for (int j = 0; j < i; ++j) with_earlier += shares[j] * at(i, j);
      of_states += shares[i] * (2 * with_earlier + shares[i] * at(i, i));
    }
    // The shocks still to come add geometric series.
    const Doubles of_slope = steps - 2 * (1 - damped) / (1 - damping_) +
                             (1 - damped * damped) / (1 - damping_ * damping_);
    const Doubles of_transient = (1 - decayed * decayed) / (1 - persistence_ * persistence_);
    return noise_ + of_states + steps * (device::load(shock(level_state)) + wave_shocks_) +
           device::load(shock(slope_state)) * slope_reach * slope_reach * of_slope +
           device::load(shock(transient_state)) * of_transient;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION double* cell(int row, int column) const {
    return cells_ + (row * (row + 1) / 2 + column) * width;
  }
  KOKKOS_FORCEINLINE_FUNCTION Doubles at(int row, int column) const {
    return device::load(cell(row, column));
  }
  /// The variance that a state gains in a step.
  KOKKOS_FORCEINLINE_FUNCTION double* shock(int state) const {
    return cells_ + (triangle + state) * width;
  }
  /// One entry of the matrix times the vector of waves.
  KOKKOS_FORCEINLINE_FUNCTION double* product(int state) const {
    return shock(most_states + state);
  }

  KOKKOS_FUNCTION static Doubles power(const Doubles& bases, int exponent) {
    return device::lanes_from<double>(
        [&](int i) { return std::pow(device::lane(bases, i), 1.0 * exponent); });
  }

  KOKKOS_FORCEINLINE_FUNCTION void move(Doubles* state, int stride) const {
    state[slope_state * stride] *= damping_;
    state[level_state * stride] += state[slope_state * stride] + state[drift_state * stride];
    state[transient_state * stride] *= persistence_;
  }

  /// The moving states' covariances with each other, whose rows and columns both move.
  KOKKOS_FORCEINLINE_FUNCTION void advance_corner() const {
    Doubles corner[first_wave * first_wave];
    EMMSP_UNROLL
    for (int i = 0; i < first_wave * first_wave; ++i) {
      corner[i] = at(device::larger(i / first_wave, i % first_wave),
                     device::smaller(i / first_wave, i % first_wave));
    }
    EMMSP_UNROLL
    for (int column = 0; column < first_wave; ++column) move(corner + column, first_wave);
    EMMSP_UNROLL
    for (int row = 0; row < first_wave; ++row) {
      Doubles* own = corner + row * first_wave;
      move(own, 1);
      own[row] += device::load(shock(row));
      EMMSP_UNROLL
      for (int column = 0; column <= row; ++column) device::store(cell(row, column), own[column]);
    }
  }

  KOKKOS_FUNCTION static void set_prior(const Filter& filter, const Cycles& cycles, int state,
                                        double& variance, double& shock) {
    if (state == level_state) {
      variance = unknown_level;
      shock = filter.level;
    } else if (state == slope_state) {
      variance = filter.slope;
      shock = filter.slope * (1 - filter.damping * filter.damping);
    } else if (state == drift_state) {
      variance = filter.drift;
    } else if (state == transient_state) {
      variance = filter.transient / (1 - filter.persistence * filter.persistence);
      shock = filter.transient;
    } else if (const Wave wave(cycles, state); wave.cycle >= 0) {
      const Filter::Season& season = filter.seasons[wave.cycle];
      double total = 0;
      for (int j = 1; j <= cycles.of[wave.cycle].harmonics; ++j)
        total += std::pow(1.0 * j, -season.falloff);
      const double share = std::pow(1.0 * wave.harmonic, -season.falloff) / total;
      variance = season.size * share;
      shock = season.change * share / cycles.of[wave.cycle].length;
    }
  }

  const device::Team& team_;
  int states_;
  double* cells_;
  Doubles noise_;
  Doubles damping_;
  Doubles persistence_;
  Doubles wave_shocks_{};  ///< What the waves' shocks add to a value's variance.
};

}  // namespace emmsp::fit
