// Combines the members' forecasts by their errors at the trial origins. It sees the forecasts and
// the members' standings, and nothing of how a member works.
#pragma once

#include <cstdint>

#include "core/combination.hpp"
#include "fit/board.hpp"
#include "fit/ensemble/parameters.hpp"

namespace emmsp::fit {

struct CombinerInput {
  Board board;
  device::Array<Standing> members;
  /// By row, then member: the slot's offset on the board, or -1 if the member sat that row out.
  device::Array<std::int64_t> places;
  device::Array<TrialRow> trials;
  device::Array<Combination> combinations;
};

class Combiner {
 public:
  /// Fills each combination's Slot in `steps`. Its means are only those of the members if the point
  /// forecast or a summary needs them. `longest_horizon` is of the combinations that have trials.
  void combine(const CombinerInput& input, int longest_horizon, const device::Array<double>& steps,
               const device::Array<Verdict>& verdicts, std::size_t chunk_bytes);

 private:
  device::Buffer<double> memory_{"emmsp::fit::combiner_memory"};
};

}  // namespace emmsp::fit
