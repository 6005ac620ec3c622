// How far the members forecast, and from which earlier origins they are tried.
#pragma once

#include <vector>

#include "forecast/prepare/job.hpp"

namespace emmsp::forecasting {

/// The members, their trials and their weights all depend on the horizon, and the first steps must
/// not. So `auto` always takes those from a forecast of this many steps, whatever the horizon is.
int near_horizon(const Job& job, int n);

/// The distance between the trial origins of a forecast from n values.
int trial_spacing(const Job& job, int n, int horizon);

/// The most trials that are one spacing apart.
int trials_wanted(const Job& job, int n, int horizon);

/// Replaces `origins` with the combination's trial origins, latest first.
void list_trial_origins(const Job& job, const Combination& combination, std::vector<int>& origins);

}  // namespace emmsp::forecasting
