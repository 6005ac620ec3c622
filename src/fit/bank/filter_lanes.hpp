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

struct FilterStates {
  Floats of[most_states];
  Floats season;  ///< What the waves add to the next point.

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

  KOKKOS_FORCEINLINE_FUNCTION Floats expected() const {
    return (of[level_state] + of[transient_state]) + season;
  }

  /// `gains` points at these filters' place in a row of the table. A CPU's stores limit this step,
  /// so each state is written once, and the next season is summed in the same pass.
  KOKKOS_FORCEINLINE_FUNCTION void correct_and_advance(const float* gains, const float* next_waves,
                                                       int states, const Floats& error,
                                                       const FilterRates& rates, int filter) {
    const auto corrected = [&](int state) {
      return of[state] + device::load(gains + state * Gains::strip) * error;
    };
    Floats trend[first_wave] = {corrected(0), corrected(1), corrected(2), corrected(3)};
    advance_trend(trend, rates, filter);
    EMMSP_UNROLL
    for (int state = 0; state < first_wave; ++state) of[state] = trend[state];
    // Two sums, so that an addition need not wait for the one before.
    Floats sums[2] = {};
    for_each_wave(states, [&](int state) {
      sums[state % 2] += next_waves[state] * (of[state] = corrected(state));
    });
    season = sums[0] + sums[1];
  }
};

}  // namespace emmsp::fit
