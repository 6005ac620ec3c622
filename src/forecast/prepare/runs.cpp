#include "forecast/prepare/runs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace emmsp::forecasting {

Runs::Runs(const Job& job, const Options& options) : horizon(job.settings.horizon()) {
  if (!options.summary) return;
  const int given = job.input.summary_step != 0 ? job.input.summary_step : options.summary->step;
  step = given != 0 ? given : horizon;
  statistic = options.summary->statistic;
}

void Runs::summarize(const double* steps, double* values) const {
  for (int first = 0; first < horizon; first += step) {
    const std::span<const double> run(steps + first, std::min(step, horizon - first));
    double value = std::accumulate(run.begin(), run.end(), 0.0);
    if (statistic == Summary::Statistic::mean) value /= static_cast<double>(run.size());
    if (statistic == Summary::Statistic::max) value = *std::max_element(run.begin(), run.end());
    const bool is_whole =
        std::all_of(run.begin(), run.end(), [](double one) { return std::isfinite(one); });
    *values++ = is_whole ? value : std::numeric_limits<double>::quiet_NaN();
  }
}

void Runs::publish(const Prepared& data, std::span<double> columns, int n,
                   const Options& options) const {
  if (statistic != Summary::Statistic::sum) return data.publish(columns, n, options);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const int first = static_cast<int>(i % count()) * step;
    data.publish(columns.subspan(i, 1), n, options, std::min(step, horizon - first));
  }
}

}  // namespace emmsp::forecasting
