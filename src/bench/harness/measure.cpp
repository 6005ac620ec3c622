#include "bench/harness/measure.hpp"

#include <limits>

#include "bench/harness/progress.hpp"
#include "bench/harness/statistics.hpp"
#include "core/stopwatch.hpp"
#include "emmsp/error.hpp"

namespace emmsp::bench {
namespace {

constexpr std::size_t least_fitted_runs = 3;
constexpr std::size_t most_fitted_runs = 101;

double time_one_run(const TimedWork& trial) {
  trial.prepare();
  wait_for_device();
  const Stopwatch stopwatch;
  trial.run();
  wait_for_device();
  return stopwatch.seconds();
}

void require_right_result(const std::string& what, const TimedWork& trial) {
  if (!trial.check()) {
    throw Error(Error::Kind::system,
                what +
                    " gave a wrong result, so its time means nothing. The fault is in "
                    "emmsp-bench, the compiler or the hardware: report it with `emmsp info`.");
  }
}

bool is_enough(const TimingBudget& budget, std::size_t runs, double seconds) {
  if (budget.repeats > 0) return runs >= static_cast<std::size_t>(budget.repeats);
  return runs >= most_fitted_runs || (runs >= least_fitted_runs && seconds >= budget.seconds);
}

}  // namespace

double Timing::median() const { return percentile(samples, 0.5); }

double Timing::best() const { return percentile(samples, 0); }

double Timing::spread() const {
  if (samples.size() < 2) return std::numeric_limits<double>::quiet_NaN();
  return (percentile(samples, 0.75) - percentile(samples, 0.25)) / median();
}

Timing measure(const std::string& what, const TimedWork& trial, const TimingBudget& budget) {
  announce(what);
  Timing timing;
  timing.first = time_one_run(trial);
  require_right_result(what, trial);
  if (budget.repeats == 0 && budget.may_run_once && timing.first > 2 * budget.seconds) {
    timing.samples = {timing.first};
    return timing;
  }

  const Stopwatch stopwatch;
  for (bool last = false; !last;) {
    timing.samples.push_back(time_one_run(trial));
    last = is_enough(budget, timing.samples.size(), stopwatch.seconds());
    if (last || trial.check_every_run) require_right_result(what, trial);
  }
  return timing;
}

}  // namespace emmsp::bench
