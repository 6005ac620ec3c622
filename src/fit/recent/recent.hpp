// The members that read a distribution off the latest values.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "fit/slot_table.hpp"

namespace emmsp::fit {

/// Requests of one series whose samples depend on a step's position alone, and not on the origin.
/// They share a row of results for each position from the first one's origin on.
struct PhaseRun {
  RecentRequest request;  ///< The first.
  int known = 0;          ///< The last one's origin.
  int positions = 0;
  std::int64_t first_place = 0;  ///< Among the results.
  double per_cycle = 0;          ///< A value's weight falls by this factor for each cycle back,
  double per_blur = 0;           ///< and by this for each phase aside.
};

/// Where a request's phases are among the results, and where they go.
struct PhaseTarget {
  Target target;
  int period = 1;
  bool adds_to_slot = false;
  std::int64_t first_place = 0;
};

/// The most that any run of a batch needs.
struct PhaseExtent {
  int cycles = 0;
  int values = 0;  ///< At one phase.
  int blocks = 0;  ///< In one cycle.

  void include(const PhaseExtent& other) {
    cycles = std::max(cycles, other.cycles);
    values = std::max(values, other.values);
    blocks = std::max(blocks, other.blocks);
  }
};

/// What the requests so far take.
struct PhasePlan {
  std::size_t runs = 0;
  std::int64_t places = 0;
  PhaseExtent most{};
};

/// Weighted quantiles of the values at each step's phase.
class PhaseForecaster {
 public:
  void forecast(const SlotTable& slot_table, std::span<const RecentRequest> requests,
                std::size_t chunk_bytes);

 private:
  /// These list the runs and the targets.
  PhasePlan plan(std::span<const RecentRequest> requests);
  PhasePlan plan_block(std::span<const RecentRequest> requests, std::size_t begin, std::size_t end,
                       PhasePlan plan);

  std::vector<PhaseRun> host_runs_;
  std::vector<PhaseTarget> host_targets_;
  device::Buffer<PhaseRun> runs_{"emmsp::fit::phase_runs"};
  device::Buffer<PhaseTarget> targets_{"emmsp::fit::phase_targets"};
  device::Buffer<double> block_means_{"emmsp::fit::block_means"};
  device::Buffer<double> memory_{"emmsp::fit::phase_samples"};
  device::Buffer<double> results_{"emmsp::fit::phase_quantiles"};
};

/// The last value, as uncertain as the recent changes over each distance. It needs two values.
void forecast_random_walk(const SlotTable& slot_table, const device::Array<Target>& targets);

}  // namespace emmsp::fit
