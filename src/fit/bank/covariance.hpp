// The covariance matrices of as many filters as there are lanes, from one point to the next.
//
// Most of a matrix is the waves' block, which changes only by one outer product for each point. So
// those changes are kept as vectors, and applied to the block after several points. Likewise the
// block is multiplied by several points' waves at once. Each cell that is read then feeds several
// multiply-adds.
#pragma once

#include <cmath>

#include "device/lane_math.hpp"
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

/// The matrices are symmetric, so only their lower triangles are kept. A thread takes a row.
class Covariance {
  using Doubles = device::Lanes<double>;
  static constexpr int triangle = most_states * (most_states + 1) / 2;

 public:
  static constexpr int width = device::lane_count<double>;
  static constexpr int most_pending = 8;
  /// An odd pitch spreads one point's products over a CPU's cache sets and a GPU's banks.
  static constexpr int product_pitch = most_pending + 1;
  static constexpr int doubles =
      (triangle + most_states + (most_states + 2) * product_pitch) * width +
      most_pending * most_states;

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

  /// Takes in one reading, writes these filters' part of the table's row, and moves on by one
  /// point. Only the states before the waves move.
  KOKKOS_FUNCTION void observe(const float* table_waves, float* row) {
    if (pending_ == 0) multiply_ahead(table_waves);
    const double* waves = coming_waves(pending_);
    find_product(waves);
    const Doubles variance = noise_ + with_trend([&](int i) { return product(pending_, i); }) +
                             with_waves(waves, [&](int i) { return product(pending_, i); });
    const Doubles inverse = 1 / variance;
    Doubles of_trend[first_wave];
    EMMSP_UNROLL
    for (int j = 0; j < first_wave; ++j) of_trend[j] = device::load(product(pending_, j));
    const auto gain_of = [&](int state) {
      const Doubles gain = device::load(product(pending_, state)) * inverse;
      device::store_narrowed(row + state * Gains::strip, gain);
      return gain;
    };
    if (team_.team_rank() == team_.team_size() - 1) update_corner(gain_of, of_trend);
    device::for_each(team_, states_ - first_wave, [&](int wave) {
      const int i = first_wave + wave;
      const Doubles gain = gain_of(i);
      Doubles cells[first_wave];
      EMMSP_UNROLL
      for (int j = 0; j < first_wave; ++j) cells[j] = at(i, j) - gain * of_trend[j];
      move(cells, 1);
      EMMSP_UNROLL
      for (int j = 0; j < first_wave; ++j) device::store(cell(i, j), cells[j]);
    });
    if (team_.team_rank() == team_.team_size() - 1) {
      device::store(inverse_variance(pending_), inverse);
      float* extras = row + states_ * Gains::strip;
      device::store_narrowed(extras + Gains::inverse_variance * Gains::strip, inverse);
      device::store_narrowed(extras + Gains::deviation * Gains::strip,
                             device::square_root(variance));
      device::store_narrowed(extras + Gains::log_variance * Gains::strip,
                             device::logarithm(variance));
    }
    ++pending_;
    team_.team_barrier();
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_full() const { return pending_ == most_pending; }

  /// Brings the waves' block up to date, as it must be for a forecast's variance.
  KOKKOS_FUNCTION void settle() {
    for_each_wave_row([&](int i) {
      Doubles gains[most_pending];
      EMMSP_UNROLL
      for (int s = 0; s < most_pending; ++s) {
        gains[s] = s < pending_ ? device::load(product(s, i)) * device::load(inverse_variance(s))
                                : Doubles{};
      }
      for (int j = first_wave; j <= i; ++j) {
        Doubles left = at(i, j);
        EMMSP_UNROLL
        for (int s = 0; s < most_pending; ++s) left -= gains[s] * device::load(product(s, j));
        device::store(cell(i, j), left);
      }
      device::store(cell(i, i), at(i, i) + static_cast<double>(pending_) * device::load(shock(i)));
    });
    pending_ = 0;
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
  /// One entry of the matrix times the waves, for a point since the block was settled.
  KOKKOS_FORCEINLINE_FUNCTION double* product(int point, int state) const {
    return shock(most_states + state * product_pitch + point);
  }
  KOKKOS_FORCEINLINE_FUNCTION double* inverse_variance(int point) const {
    return product(point, most_states);
  }
  /// How much of a pending point's product the latest point's loses.
  KOKKOS_FORCEINLINE_FUNCTION double* overlap(int point) const {
    return product(point, most_states + 1);
  }
  KOKKOS_FORCEINLINE_FUNCTION double* coming_waves(int point) const {
    return product(0, most_states + 2) + point * most_states;
  }

  /// Calls `visit(state)` for each wave, and waits for the team.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_wave_row(const Visit& visit) const {
    device::for_each(team_, states_ - first_wave, [&](int wave) { visit(first_wave + wave); });
    team_.team_barrier();
  }

  /// What a vector's first states, whose entries are at `entry(state)`, show of it in a value.
  template <class Entry>
  KOKKOS_FORCEINLINE_FUNCTION static Doubles with_trend(const Entry& entry) {
    return device::load(entry(level_state)) + device::load(entry(transient_state));
  }

  /// What its waves show. Several sums spare each addition the wait for the one before.
  template <class Entry>
  KOKKOS_FORCEINLINE_FUNCTION Doubles with_waves(const double* waves, const Entry& entry) const {
    Doubles sums[state_group] = {};
    for (int first = first_wave; first < states_; first += state_group) {
      EMMSP_UNROLL
      for (int i = 0; i < state_group; ++i)
        sums[i] += waves[first + i] * device::load(entry(first + i));
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }

  /// Starts the next few points' products with the waves' block as it is now.
  KOKKOS_FUNCTION void multiply_ahead(const float* table_waves) const {
    device::for_each_cell(team_, most_pending, states_,
                          [&](int s, int i) { coming_waves(s)[i] = table_waves[s * states_ + i]; });
    team_.team_barrier();
    for_each_wave_row([&](int i) {
      Doubles sums[most_pending];
      EMMSP_UNROLL
      for (int s = 0; s < most_pending; ++s)
        sums[s] = s * coming_waves(s)[i] * device::load(shock(i));
      const auto add = [&](int j, const Doubles& covariance) {
        EMMSP_UNROLL
        for (int s = 0; s < most_pending; ++s) sums[s] += coming_waves(s)[j] * covariance;
      };
      for (int j = first_wave; j < i; ++j) add(j, at(i, j));
      for (int j = i; j < states_; ++j) add(j, at(j, i));
      EMMSP_UNROLL
      for (int s = 0; s < most_pending; ++s) device::store(product(s, i), sums[s]);
    });
  }

  /// Finishes the latest point's product with the first states and the pending changes.
  KOKKOS_FUNCTION void find_product(const double* waves) const {
    device::for_each(team_, first_wave + pending_, [&](int i) {
      if (i < first_wave) {
        const auto entry = [&](int j) { return j < i ? cell(i, j) : cell(j, i); };
        return device::store(product(pending_, i), with_trend(entry) + with_waves(waves, entry));
      }
      const int s = i - first_wave;
      device::store(overlap(s), device::load(inverse_variance(s)) *
                                    with_waves(waves, [&](int j) { return product(s, j); }));
    });
    team_.team_barrier();
    // A CPU thread takes several rows at once, so that their sums need not wait for one another.
    constexpr int rows = device::is_gpu ? 1 : state_group;
    device::for_each(team_, (states_ - first_wave) / rows, [&](int group) {
      const int first = first_wave + group * rows;
      Doubles sums[rows];
      EMMSP_UNROLL
      for (int i = 0; i < rows; ++i) {
        sums[i] = device::load(product(pending_, first + i)) +
                  with_trend([&](int j) { return cell(first + i, j); });
      }
      for (int s = 0; s < pending_; ++s) {
        const Doubles lost = device::load(overlap(s));
        EMMSP_UNROLL
        for (int i = 0; i < rows; ++i) sums[i] -= lost * device::load(product(s, first + i));
      }
      EMMSP_UNROLL
      for (int i = 0; i < rows; ++i) device::store(product(pending_, first + i), sums[i]);
    });
    team_.team_barrier();
  }

  KOKKOS_FUNCTION static Doubles power(const Doubles& bases, int exponent) {
    return device::exponential(static_cast<double>(exponent) * device::logarithm(bases));
  }

  KOKKOS_FORCEINLINE_FUNCTION void move(Doubles* state, int stride) const {
    state[slope_state * stride] *= damping_;
    state[level_state * stride] += state[slope_state * stride] + state[drift_state * stride];
    state[transient_state * stride] *= persistence_;
  }

  /// The moving states' covariances with each other, whose rows and columns both move.
  template <class GainOf>
  KOKKOS_FORCEINLINE_FUNCTION void update_corner(const GainOf& gain_of,
                                                 const Doubles* products) const {
    Doubles corner[first_wave * first_wave];
    EMMSP_UNROLL
    for (int i = 0; i < first_wave; ++i) {
      const Doubles gain = gain_of(i);
      EMMSP_UNROLL
      for (int j = 0; j <= i; ++j)
        corner[i * first_wave + j] = corner[j * first_wave + i] = at(i, j) - gain * products[j];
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
  int pending_ = 0;  ///< The points whose changes the waves' block lacks.
  double* cells_;
  Doubles noise_;
  Doubles damping_;
  Doubles persistence_;
  Doubles wave_shocks_{};  ///< What the waves' shocks add to a value's variance.
};

}  // namespace emmsp::fit
