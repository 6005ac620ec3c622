#include "forecast/evaluate/vintages.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "emmsp/emmsp.hpp"
#include "forecast/clock_changes.hpp"

namespace emmsp::forecasting {
namespace {

/// For each value of a vintage's forecast. That of a run is NaN if one of its steps has none.
std::vector<double> actual_values(const Vintage& vintage, std::span<const double> whole,
                                  const Forecast& result, const Options& options) {
  const Series& series = vintage.series;
  const bool has_runs = is_summarized(series, options);
  std::vector<double> actual(result.values.size(), NAN);
  std::vector<int> counts(actual.size());
  const std::size_t steps = std::min<std::size_t>(result.horizon, vintage.positions.size());
  for (std::size_t step = 0; step < steps; ++step) {
    const auto position = vintage.positions[step];
    const bool is_real = position && *position < whole.size() && std::isfinite(whole[*position]);
    const double value = is_real ? whole[*position] : NAN;
    const std::size_t point = series.coming_points.empty() ? step : series.coming_points[step];
    const std::size_t run = has_runs ? point / result.stride : step;
    double& all = actual[run];
    if (counts[run]++ == 0) {
      all = value;
    } else if (options.summary->statistic == Summary::Statistic::max && is_real) {
      all = std::max(all, value);
    } else {
      all += value;
    }
  }
  if (has_runs && options.summary->statistic == Summary::Statistic::mean) {
    for (std::size_t run = 0; run < actual.size(); ++run) actual[run] /= counts[run];
  }
  return actual;
}

void append_to(std::vector<double>& all, const std::vector<double>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

}  // namespace

VintageForecasts::VintageForecasts(std::span<const Series> series, std::span<const Job> jobs,
                                   std::span<const Predicted> batch, Options options,
                                   bool has_factors)
    : series_(series),
      jobs_(jobs),
      batch_(batch),
      options_(std::move(options)),
      has_factors_(has_factors) {
  options_.progress = nullptr;
}

const VintageForecast* VintageForecasts::at(std::size_t i) {
  if (i >= next_) forecast_next();
  const auto found = ready_.find(i);
  return found == ready_.end() ? nullptr : &found->second;
}

void VintageForecasts::forecast_next() {
  constexpr std::size_t most_points = 1'000'000;
  ready_.clear();
  std::vector<Series> known;
  for (std::size_t points = 0; next_ < batch_.size() && points < most_points; ++next_) {
    const Job& job = jobs_[batch_[next_].job];
    if (!series_[job.series].vintage_at) continue;
    const std::size_t origin = job.origins()[batch_[next_].origin];
    auto vintage = series_[job.series].vintage_at(origin, job.settings.horizon());
    if (!vintage) continue;
    known.push_back(vintage->series);
    if (!has_factors_) known.back().factors.clear();
    known.back().id = job.input.id;
    known.back().pool = job.input.pool != nullptr ? job.input.pool->for_past_origins() : nullptr;
    points += origin + job.settings.horizon();
    ready_[next_] = {std::move(vintage), job.series, origin};
  }
  if (known.empty()) return;
  const std::vector<Forecast> results = forecast(known, options_);
  auto result = results.begin();
  for (auto& [item, made] : ready_) {
    const Forecast& own = *result++;
    if (!own.error.empty()) continue;
    made.stride = own.stride;
    made.actual = actual_values(*made.vintage, series_[made.series].values, own, options_);
    made.values = own.values;
    made.correlations = own.correlations;
    for (const Interval& interval : own.intervals) {
      append_to(made.lower, interval.lower);
      append_to(made.upper, interval.upper);
    }
    for (const Quantile& quantile : own.quantiles) append_to(made.quantiles, quantile.values);
    for (const Part& part : own.parts) append_to(made.parts, part.values);
  }
}

}  // namespace emmsp::forecasting
