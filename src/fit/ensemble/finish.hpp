// From the combined steps to what the user gets.
#pragma once

#include "core/combination.hpp"
#include "fit/slot_table.hpp"

namespace emmsp::fit {

struct CombinedSteps {
  device::Array<Combination> combinations;
  device::Array<double> slots;

  [[nodiscard]] KOKKOS_FUNCTION Slot of(const Combination& task) const {
    return {slots.data() + task.first_step, task.steps};
  }
};

/// Joins the near steps to the others, puts the effects back, and keeps a monotone series'
/// direction.
void finish_steps(const CombinedSteps& steps, const device::Array<double>& near_steps,
                  const device::Array<StepChange>& changes);

/// Writes each step's point forecast, and its quantiles at `deviates`.
void write_steps(const CombinedSteps& steps, const device::Array<double>& deviates,
                 const device::Array<double>& output);

}  // namespace emmsp::fit
