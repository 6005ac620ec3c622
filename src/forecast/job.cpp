#include "forecast/job.hpp"

#include <fmt/core.h>

#include <new>

#include "core/wording.hpp"
#include "emmsp/emmsp.hpp"
#include "forecast/periods.hpp"

namespace emmsp::forecasting {
namespace {

/// In points. The fixed part bounds the number of short series in a group.
std::size_t weight_of(const Series& series) { return series.values.size() + 64; }

constexpr std::size_t group_weight = 1'000'000;

std::vector<Job> prepare_group(std::size_t begin, std::size_t end, const Workers& workers,
                               const Stages& stages) {
  std::vector<Job> jobs(end - begin);
  workers.for_each("emmsp::forecast::prepare", jobs.size(), [&](std::size_t i) {
    try {
      jobs[i] = stages.prepare(begin + i);
      jobs[i].series = begin + i;
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::system) throw;
      stages.fail(begin + i, error.what());
    }
  });
  std::erase_if(jobs, [](const Job& job) { return job.origins.empty(); });
  return jobs;
}

}  // namespace

Job forecast_job(const Series& series, const Options& options, Outcome& outcome) {
  const Notes notes(series, outcome);
  const int end = real_extent(series.values).end;
  outcome.periods = periods_before(series, end);
  Job job;
  job.recipe = Recipe(options, outcome.periods);
  outcome.horizon = job.recipe.horizon();
  job.data = prepare_values(series, job.recipe, options.repair_outliers, notes);
  prepare_factors(series, job.recipe, outcome.horizon, notes, job.data);
  job.origins = {end};

  const int n = job.data.size();
  const int period = job.recipe.period();
  if (uses_kernels(options.model) && job.recipe.can_fit(n) && job.recipe.period_at(n) != period) {
    notes.add(Note::Kind::period,
              fmt::format("the series is too short for its period of {}, which needs {} values",
                          period, (5 * period + 1) / 2));
  }
  if (options.model == Model::seasonal_naive && period == 1) {
    notes.add(Note::Kind::fallback,
              "the series has no period, so seasonal-naive falls back to naive (see --period)");
  }
  return job;
}

void note_stand_in(const Job& job, const Notes& notes) {
  const Recipe& recipe = job.recipe;
  const int n = job.data.size();
  const std::string_view model = model_name(recipe.model());
  if (recipe.can_fit(n)) {
    const bool is_seasonal = recipe.is_automatic() && recipe.naive_lag(n) > 1;
    return notes.add(Note::Kind::fallback,
                     fmt::format("{} found no window to compare (flat, or mostly gaps), and falls "
                                 "back to {}",
                                 model, is_seasonal ? "seasonal-naive" : "naive"));
  }
  notes.add(Note::Kind::fallback,
            fmt::format("with {}, the series is too short for {} at this {}, and falls back to {}",
                        count_of(n, "value"), model,
                        uses_kernels(recipe.model()) ? recipe.demands() : "period",
                        recipe.naive_lag(n) > 1 ? "seasonal-naive" : "naive"));
}

void run_in_groups(std::span<const Series> series, const Options& options, const Workers& workers,
                   const Stages& stages) try {
  std::size_t total = 0;
  for (const Series& one : series) total += weight_of(one);
  const Progress progress(options.progress);
  std::size_t done = 0;
  for (std::size_t begin = 0, end = 0; begin < series.size(); begin = end) {
    std::size_t weight = 0;
    while (end < series.size() && weight < group_weight) weight += weight_of(series[end++]);
    std::vector<Job> jobs = prepare_group(begin, end, workers, stages);
    if (!jobs.empty()) stages.run(jobs, progress.part(done, done + weight, total));
    progress.report(done += weight, total);
  }
} catch (const std::bad_alloc&) {
  throw Error(Error::Kind::system, "out of memory: use fewer series or a shorter history");
}

std::size_t memory_share(std::span<const Job> jobs) {
  std::size_t points = 0;
  for (const Job& job : jobs) points += job.data.values.size();
  return 12'000'000 + 8 * points;
}

}  // namespace emmsp::forecasting
