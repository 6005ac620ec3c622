// The members that read a distribution off the latest values.
#pragma once

#include "fit/slot_table.hpp"

namespace emmsp::fit {

/// The most that any request of a batch needs.
struct PhaseExtent {
  int phases = 0;
  int cycles = 0;
  int values = 0;  ///< At one phase.
  int blocks = 0;  ///< In one cycle.

  void cover(const RecentRequest& request);
};

/// Weighted quantiles of the values at each step's phase.
class PhaseForecaster {
 public:
  void forecast(const SlotTable& slot_table, const device::Array<RecentRequest>& requests,
                const PhaseExtent& most, std::size_t chunk_bytes);

 private:
  device::Buffer<double> block_means_{"emmsp::fit::block_means"};
  device::Buffer<double> memory_{"emmsp::fit::phase_samples"};
};

/// The last value, as uncertain as the recent changes over each distance. It needs two values.
void forecast_random_walk(const SlotTable& slot_table, const device::Array<Target>& targets);

}  // namespace emmsp::fit
