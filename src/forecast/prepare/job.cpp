#include "forecast/prepare/job.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/wording.hpp"
#include "emmsp/emmsp.hpp"
#include "forecast/prepare/periods.hpp"

namespace emmsp::forecasting {

void Job::hand_over(Outcome& outcome) {
  outcome.notes = std::move(notes);
  outcome.periods = listed(recipe.periods());
  outcome.horizon = recipe.horizon();
}

void prepare_forecast(Job& job, const Options& options) {
  const Notes notes = job.notes_for(options);
  job.end = real_extent(job.input.values).end;
  job.recipe = Recipe(options, periods_before(job.input, job.end), job.input.horizon);
  job.data = prepare_values(job.input, job.recipe, options.repair_outliers, notes, job.storage);
  prepare_factors(job.input, job.recipe, job.recipe.horizon(), notes, job.data);

  const int n = job.data.size();
  const int period = job.recipe.period();
  if (job.recipe.needs_windows() && job.recipe.can_fit(n) && job.recipe.period_at(n) != period) {
    notes.add(Note::Kind::period,
              fmt::format("the series is too short for its period of {}, which needs {} values",
                          period, (5 * period + 1) / 2));
  }
  if (options.model == Model::seasonal_naive && period == 1) {
    notes.add(Note::Kind::fallback,
              "the series has no period, so seasonal-naive falls back to naive (see " +
                  notes.option("Series::periods", "period") + ")");
  }
}

void note_stand_in(const Job& job, bool found_no_window, const Notes& notes) {
  const Recipe& recipe = job.recipe;
  const int n = job.data.size();
  const std::string_view model = model_name(recipe.model());
  const char* stand_in = recipe.naive_lag(n) > 1 ? "seasonal-naive" : "naive";
  if (is_ensemble(recipe.model())) stand_in = "structural";
  if (found_no_window) {
    return notes.add(Note::Kind::fallback,
                     fmt::format("{} found no window to compare (flat, or mostly gaps), and falls "
                                 "back to naive",
                                 model));
  }
  notes.add(Note::Kind::fallback,
            fmt::format("with {}, the series is too short for {} at this {}, and falls back to {}",
                        count_of(n, "value"), model,
                        uses_kernels(recipe.model()) ? recipe.demands() : "period", stand_in));
}

std::size_t memory_share(std::span<const Job> jobs) {
  std::size_t points = 0;
  for (const Job& job : jobs) points += job.data.values.size();
  return 12'000'000 + 8 * points;
}

}  // namespace emmsp::forecasting

int emmsp::find_horizon(const Series& series, const Options& options) {
  forecasting::Periods periods{};
  if (series.horizon == 0 && options.horizon == 0) {
    if (const std::vector<int> found = find_periods(series); !found.empty()) periods[0] = found[0];
  }
  return forecasting::horizon_for(options, periods, series.horizon);
}
