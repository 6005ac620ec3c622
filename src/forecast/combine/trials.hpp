// How far the members forecast, and from which earlier origins they are tried.
#pragma once

#include <array>

#include "forecast/combine/parameters.hpp"
#include "forecast/prepare/job.hpp"

namespace emmsp::forecasting {

/// The members, their trials and their weights all depend on the horizon, and the first steps must
/// not. So `auto` always takes those from a forecast of this many steps, whatever the horizon is.
int near_horizon(const Job& job, int n);

/// The distance between the trial origins of a forecast from n values.
int trial_spacing(const Job& job, int n, int horizon);

/// The origins of one combination's trials, latest first.
struct TrialOrigins {
  TrialOrigins() = default;
  TrialOrigins(const Job& job, const Combination& combination);

  std::array<int, most_member_trials + 1> origins{};
  int count = 0;
  int wanted = 0;  ///< The most that are one spacing apart.
};

}  // namespace emmsp::forecasting
