// The members' forecasts on the device, and the series that they come from.
#pragma once

#include "core/distribution.hpp"
#include "core/member_requests.hpp"
#include "device/space.hpp"
#include "device/stored_series.hpp"

namespace emmsp::fit {

struct SlotTable {
  device::Array<device::StoredSeries> series;
  device::Array<double> slots;

  [[nodiscard]] KOKKOS_FUNCTION Slot slot(std::int64_t place, int horizon) const {
    return {slots.data() + place, horizon};
  }
  [[nodiscard]] KOKKOS_FUNCTION Slot slot(const Target& target) const {
    return slot(target.place, target.horizon);
  }
};

/// Some neighbouring steps of a forecast.
using Steps = device::Lanes<double>;
inline constexpr int step_lanes = device::lane_count<double>;

/// The steps' numbers, from `first` on.
KOKKOS_FORCEINLINE_FUNCTION Steps steps_from(int first) {
  return static_cast<double>(first) + device::lane_numbers<double>();
}

/// Writes a knot, or after the last one the mean, of the steps from `first` on that the slot has.
KOKKOS_FORCEINLINE_FUNCTION void store_steps(Slot slot, int knot, int first, const Steps& values) {
  device::store_first(&slot.quantile(knot, first), values, slot.horizon - first);
}

/// Gives steps the shape of knot_deviate, for which `scale` is also the mean absolute error.
KOKKOS_FORCEINLINE_FUNCTION void store_symmetric(Slot slot, int first, const Steps& centre,
                                                 const Steps& scale) {
  EMMSP_UNROLL
  for (int knot = 0; knot < knot_count; ++knot)
    store_steps(slot, knot, first, centre + scale * knot_deviate(knot));
  store_steps(slot, knot_count, first, centre);
}

/// False for the NaN that marks a gap.
KOKKOS_FORCEINLINE_FUNCTION bool is_known(double value) { return value == value; }  // NOLINT

}  // namespace emmsp::fit
