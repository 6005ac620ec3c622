#include "forecast/combine/parts.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "forecast/prepare/runs.hpp"

namespace emmsp::forecasting {
namespace {

/// By part, then step. The base is the step's whole value.
std::vector<double> parts_by_step(const Job& job, std::span<const StepChange> changes, int origin,
                                  bool is_mean) {
  const std::size_t steps = changes.size();
  const double unscale = job.data.sign / job.data.scale;
  std::vector<double> parts(job.part_count() * steps);
  for (std::size_t step = 0; step < steps; ++step) {
    const StepChange& change = changes[step];
    parts[step] = unscale * (change.gain * change.ordinary + change.offset);
    job.data.effects.add_parts(origin + static_cast<int>(step), step + 1 == steps,
                               unscale * change.ordinary, is_mean, &parts[step], steps);
  }
  return parts;
}

}  // namespace

void write_parts(const Job& job, const Options& options, std::span<const StepChange> changes,
                 bool is_mean, const Predicted& predicted) {
  std::ranges::fill(predicted.parts, 0);
  const std::span<double> base = predicted.part(base_part);
  std::ranges::copy(predicted.values(), base.begin());
  if (changes.empty()) return;

  const Runs runs(job, options);
  const std::vector<double> steps =
      parts_by_step(job, changes, job.origins()[predicted.origin], is_mean);
  for (std::size_t part = calendar_part; part < job.part_count(); ++part) {
    const double* own = &steps[part * changes.size()];
    const std::span<double> values = predicted.part(part);
    if (runs.statistic != Summary::Statistic::max) runs.summarize(own, values.data());
    for (int run = 0; run < runs.count(); ++run) {
      if (runs.statistic == Summary::Statistic::max) {
        // A peak has the parts of the step at which it is expected.
        const double* first = &steps[std::size_t{1} * run * runs.step];
        const int count = std::min(runs.step, runs.horizon - run * runs.step);
        values[run] = own[std::max_element(first, first + count) - steps.data()];
      }
      // The base takes what rounding and the limits did, so that the parts add up.
      values[run] = std::isfinite(values[run]) ? values[run] + 0.0 : 0;
      base[run] -= values[run];
    }
  }
}

}  // namespace emmsp::forecasting
