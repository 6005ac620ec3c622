// Combines the members' forecasts by their errors at the trial origins. It sees the forecasts and
// the members' priors, and nothing of how a member works.
#pragma once

#include <cstdint>

#include "core/combination.hpp"
#include "fit/ensemble/parameters.hpp"
#include "fit/slot_table.hpp"

namespace emmsp::fit {

struct CombinerInput {
  SlotTable slot_table;
  device::Array<MemberPrior> members;
  /// By row, then member: the slot's offset in the slot table, or -1 if the member has no forecast
  /// of that row.
  device::Array<std::int64_t> places;
  device::Array<TrialRow> trials;
  device::Array<Combination> combinations;
};

class Combiner {
 public:
  /// Fills each combination's Slot in `steps`. Its means are only those of the members if the point
  /// forecast or a summary needs them. `longest_horizon` is of the combinations that have trials.
  void combine(const CombinerInput& input, int longest_horizon, const device::Array<double>& steps,
               const device::Array<Diagnostics>& all_diagnostics, std::size_t chunk_bytes);

 private:
  device::Buffer<double> memory_{"emmsp::fit::combiner_memory"};
};

}  // namespace emmsp::fit
