// The distribution of a total, mean or peak of several steps, from paths drawn through the steps'
// own distributions.
#pragma once

#include "emmsp/input.hpp"
#include "fit/ensemble/finish.hpp"

namespace emmsp::fit {

struct SummaryInput {
  Summary::Statistic statistic;
  device::Array<device::StoredSeries> series;
  CombinedSteps steps;
  device::Array<StepChange> changes;
  device::Array<Diagnostics> all_diagnostics;
  device::Array<double> deviates;
};

void summarize(const SummaryInput& input, const device::Array<double>& output);

}  // namespace emmsp::fit
