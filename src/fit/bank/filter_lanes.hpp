// The states of as many filters as a thread computes on at once.
#pragma once

#include "fit/bank/gain_table.hpp"

namespace emmsp::fit {

using Floats = device::Lanes<float>;
inline constexpr int float_lanes = device::lane_count<float>;

/// The filters' settings that a pass over the data needs. A filter is a lane of each array.
struct FilterRates {
  float damping[bank_filters];
  float persistence[bank_filters];
  float patience[bank_filters];
  float awaits_cycle[bank_filters];  ///< 1 or 0.
  float wander[bank_filters];  ///< The variance that its shocks add over `steps_for_steadiness`.
  float prior[bank_filters];
};

struct FilterStates {
  Floats of[most_states];

  /// Calls `visit(state)` for the waves in use. The loops unroll, so that a GPU thread keeps its
  /// states in registers though their number is known only at run time.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void for_each_wave(int states, const Visit& visit) {
    EMMSP_UNROLL
    for (int first = first_wave; first < most_states; first += state_group) {
      if (first >= states) continue;
      EMMSP_UNROLL
      for (int i = 0; i < state_group; ++i) visit(first + i);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void clear() {
    EMMSP_UNROLL
    for (int state = 0; state < most_states; ++state) of[state] = Floats{};
  }

  KOKKOS_FORCEINLINE_FUNCTION Floats season(const float* waves, int states) const {
    // Several sums, so that an addition need not wait for the one before.
    Floats sums[state_group] = {};
    for_each_wave(states,
                  [&](int state) { sums[state % state_group] += waves[state] * of[state]; });
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }

  KOKKOS_FORCEINLINE_FUNCTION Floats expected(const float* waves, int states) const {
    return (of[level_state] + of[transient_state]) + season(waves, states);
  }

  /// `gains` points at these filters' place in a row of the table.
  KOKKOS_FORCEINLINE_FUNCTION void correct(const float* gains, int states, const Floats& error) {
    const auto update = [&](int state) {
      of[state] += device::load(gains + state * bank_filters) * error;
    };
    EMMSP_UNROLL
    for (int state = 0; state < first_wave; ++state) update(state);
    for_each_wave(states, update);
  }
};

/// Moves the states before the waves on by one point. The waves' own stay as they are.
KOKKOS_FORCEINLINE_FUNCTION void advance_trend(Floats* states, const FilterRates& rates,
                                               int filter) {
  // Decaying states would end as subnormal numbers, on which a CPU is very slow.
  constexpr float negligible = 1e-15F;
  states[slope_state] = states[slope_state] * device::load(rates.damping + filter) + negligible;
  states[level_state] += states[slope_state] + states[drift_state];
  states[transient_state] =
      states[transient_state] * device::load(rates.persistence + filter) + negligible;
}

}  // namespace emmsp::fit
