// The distribution of a total, mean or peak over some steps. The steps' own distributions do not
// give it, since their errors go together. So paths are drawn with the correlations of the trials'
// errors, and the statistic is taken of each.
#pragma once

#include "core/combination.hpp"
#include "device/space.hpp"
#include "emmsp/input.hpp"

namespace emmsp::fit {

struct SummaryInput {
  Summary::Statistic statistic;
  device::Array<Combination> combinations;
  device::Array<Verdict> verdicts;
  device::Array<double> steps;  ///< The combiner's output: the means, then each knot.
  device::Array<double> deviates;
};

void summarize(const SummaryInput& input, const device::Array<double>& output);

}  // namespace emmsp::fit
