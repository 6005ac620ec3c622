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

/// False for the NaN that marks a gap.
KOKKOS_FORCEINLINE_FUNCTION bool is_known(double value) { return value == value; }  // NOLINT

}  // namespace emmsp::fit
