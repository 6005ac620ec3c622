#include "fit/ensemble/finish.hpp"

#include "device/launch.hpp"
#include "device/team.hpp"
#include "device/tiles.hpp"
#include "fit/ensemble/knots.hpp"

namespace emmsp::fit {
namespace {

constexpr device::TeamNeeds of_one_forecast{.threads = device::tiles::combiner_team,
                                            .teams_per_multiprocessor = 16};

struct FinishSteps {
  CombinedSteps steps;
  device::Array<double> near_steps;
  device::Array<StepChange> changes;

  static constexpr device::TeamNeeds needs = of_one_forecast;

  KOKKOS_FUNCTION void operator()(const device::Team& team, int item) const {
    const Combination& task = steps.combinations(item);
    const Slot slot = steps.of(task);
    device::for_each(team, task.steps, [&](int step) {
      if (step < task.near_steps) join(task, slot, step);
      if (task.first_change >= 0) apply(task, changes(task.first_change + step), slot, step);
      slot.mean(step) = within(task.support, slot.mean(step));
    });
    if (task.support.direction == 0) return;
    team.team_barrier();
    device::for_each(team, knot_count + 1,
                     [&](int knot) { keep_direction(task.support, slot, knot); });
  }

  KOKKOS_FUNCTION void join(const Combination& task, Slot slot, int step) const {
    const Slot near{near_steps.data() + task.first_near, task.near_steps};
    const double far_share = 1 - near_share(step, task.near_steps);
    for (int knot = 0; knot <= knot_count; ++knot) {
      const double own = near.quantile(knot, step);
      slot.quantile(knot, step) = own + far_share * (slot.quantile(knot, step) - own);
    }
  }

  KOKKOS_FUNCTION static void apply(const Combination& task, StepChange& change, Slot slot,
                                    int step) {
    const double median = slot.quantile(median_knot, step);
    change.ordinary = task.gives_mean ? slot.mean(step) : median;
    const double doubt = change.doubt + change.doubt_share * std::fabs(median);
    for (int knot = 0; knot < knot_count; ++knot) {
      double& value = slot.quantile(knot, step);
      double distance = change.gain * change.widening * (value - median);
      if (doubt > 0) {
        const double added = doubt * knot_normal_deviate(knot);
        distance = std::copysign(std::sqrt(distance * distance + added * added), added);
      }
      value = change.gain * median + change.offset + distance;
    }
    slot.mean(step) = change.mean_gain * (change.gain * slot.mean(step) + change.offset);
  }

  /// The knot past the last is the mean.
  KOKKOS_FUNCTION static void keep_direction(const Support& support, Slot slot, int knot) {
    const bool is_behind = knot < knot_count && (knot - median_knot) * support.direction < 0;
    if (is_behind && !support.surely_monotone) return;
    double reached = support.last;
    for (int step = 0; step < slot.horizon; ++step) {
      double& value = slot.quantile(knot, step);
      if ((value - reached) * support.direction > 0) reached = value;
      value = reached;
    }
  }
};

struct WriteSteps {
  CombinedSteps steps;
  device::Array<double> deviates;
  device::Array<double> output;

  static constexpr device::TeamNeeds needs = of_one_forecast;

  KOKKOS_FUNCTION void operator()(const device::Team& team, int item) const {
    const Combination& task = steps.combinations(item);
    const Slot slot = steps.of(task);
    device::for_each(team, task.steps, [&](int step) {
      double knots[knot_count];
      for (int knot = 0; knot < knot_count; ++knot) knots[knot] = slot.quantile(knot, step);
      write_quantiles(task, task.support, knots, slot.mean(step), deviates,
                      &output(task.first_output + step), task.steps);
    });
  }
};

}  // namespace

void finish_steps(const CombinedSteps& steps, const device::Array<double>& near_steps,
                  const device::Array<StepChange>& changes) {
  device::launch_teams("emmsp::fit::finish_steps", steps.combinations.size(),
                       FinishSteps{steps, near_steps, changes});
}

void write_steps(const CombinedSteps& steps, const device::Array<double>& deviates,
                 const device::Array<double>& output) {
  device::launch_teams("emmsp::fit::write_steps", steps.combinations.size(),
                       WriteSteps{steps, deviates, output});
}

}  // namespace emmsp::fit
