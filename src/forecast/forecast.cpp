// emmsp::forecast: one forecast from the end of each series.
#include <fmt/core.h>

#include <utility>

#include "core/wording.hpp"
#include "emmsp/emmsp.hpp"
#include "forecast/job.hpp"
#include "forecast/level_shift.hpp"
#include "forecast/pipeline.hpp"

namespace emmsp::forecasting {
namespace {

void note_shortfalls(const Job& job, const Predicted& predicted, const Notes& notes) {
  const int n = job.data.size();
  if (predicted.has_stand_in) note_stand_in(job, notes);
  if (predicted.is_averaged) {
    notes.add(Note::Kind::fallback,
              fmt::format("with {}, the series is too short to try the model on, so its forecast "
                          "is averaged with {}",
                          count_of(n, "value"),
                          job.recipe.naive_lag(n) > 1 ? "seasonal-naive" : "naive"));
  }
  if (predicted.has_naive_intervals) {
    notes.add(Note::Kind::intervals,
              "too few past errors are known, so intervals come from the naive errors and "
              "Student's t");
  }
}

void store_forecast(const Job& job, const Predicted& predicted, std::span<const double> levels,
                    Forecast& result) {
  result.origin = job.origins.front();
  result.values.assign(predicted.values().begin(), predicted.values().end());
  result.intervals.reserve(levels.size());
  const double* lower = predicted.lower().data();
  const double* upper = predicted.upper().data();
  for (const double level : levels) {
    result.intervals.push_back(
        {level, {lower, lower + predicted.horizon}, {upper, upper + predicted.horizon}});
    lower += predicted.horizon;
    upper += predicted.horizon;
  }
}

std::vector<Forecast> forecast_all(std::span<const Series> series, const Options& options) {
  std::vector<Forecast> results(series.size());
  const Workers workers(uses_kernels(options.model));
  const auto prepare = [&](std::size_t i) {
    Job job = forecast_job(series[i], options, results[i]);
    if (job.recipe.is_automatic()) {
      warn_of_level_shift(job.data, job.recipe.period(), Notes(series[i], results[i]));
    }
    return job;
  };
  const auto run = [&](std::vector<Job>& jobs, const Progress& progress) {
    predict_all(jobs, options, workers, progress, [&](std::span<const Predicted> batch) {
      workers.for_each("emmsp::forecast::store", batch.size(), [&](std::size_t i) {
        const Job& job = jobs[batch[i].table->job()];
        store_forecast(job, batch[i], options.levels, results[job.series]);
        note_shortfalls(job, batch[i], Notes(series[job.series], results[job.series]));
      });
    });
  };
  run_in_groups(series, options, workers, {prepare, fail_into(results), run});
  return results;
}

}  // namespace
}  // namespace emmsp::forecasting

namespace emmsp {

std::vector<Forecast> forecast(std::span<const Series> series, const Options& options) {
  validate(options);
  return forecasting::forecast_all(series, options);
}

Forecast forecast(const Series& series, const Options& options) {
  if (series.periods) validate_periods(*series.periods);
  Forecast result = std::move(forecast(std::span(&series, 1), options).front());
  if (!result.error.empty()) throw Error(Error::Kind::data, result.error);
  return result;
}

}  // namespace emmsp
