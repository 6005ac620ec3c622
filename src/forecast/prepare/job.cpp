#include "forecast/prepare/job.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/wording.hpp"
#include "emmsp/emmsp.hpp"
#include "forecast/prepare/factors.hpp"
#include "forecast/prepare/runs.hpp"
#include "forecast/series/factors.hpp"
#include "forecast/series/periods.hpp"

namespace emmsp::forecasting {
namespace {

void note_period(const Job& job, const Options& options, const Notes& notes) {
  const int n = job.data.size();
  const int period = job.settings.period();
  if (job.settings.needs_windows() && job.settings.can_fit(n) &&
      job.settings.period_at(n) != period) {
    notes.add(Note::Kind::period,
              Message("the series is too short for its period of {}, which needs {} values", period,
                      static_cast<int>(std::ceil(cycles_for_period * period))));
  }
  if (options.model == Model::seasonal_naive && period == 1) {
    notes.add(Note::Kind::fallback,
              Message("the series has no period, so seasonal-naive falls back to naive (see {})",
                      notes.option("Series::periods", "period")));
  }
}

}  // namespace

void Job::hand_over(Outcome& outcome) {
  outcome.notes = std::move(notes);
  outcome.periods = listed(settings.periods());
  outcome.horizon = settings.horizon();
}

EffectPlanner Job::effect_planner(int begin) const {
  return {input, *calendar, begin, settings.period(), !past_origins.empty()};
}

void plan_forecast(Job& job, const Options& options) {
  job.end = real_extent(job.input.values).end;
  job.settings = ModelSettings(options, periods_before(job.input, job.end), job.input.horizon);
  plan_effects(job, options);
}

void plan_effects(Job& job, const Options& options) {
  if (uses_kernels(options.model))
    check_factors(job.input, job.end, job.horizon_end(), job.notes_for(options));
  // A backtest's origins are prepared later, each from its own history.
  const bool is_forecast = job.past_origins.empty();
  job.cut.begin =
      (is_forecast ? history_of(job.input, job.settings) : real_extent(job.input.values)).begin;
  if (!is_ensemble(options.model)) return;
  const EffectPlanner planner = job.effect_planner(job.cut.begin);
  planner.require_holidays(job.origins().front(), job.horizon_end());
  job.cut = planner.cut_at(job.origins().back());
}

void prepare_data(Job& job, const Options& options) {
  const Notes notes = job.notes_for(options);
  const ModelSettings& settings = job.settings;
  job.data = prepare_values(job.input, settings, options.repair_outliers, notes, job.storage,
                            std::move(job.data.effects));
  const int begin = job.cut.begin;
  if (const int idle = begin - real_extent(job.input.values).begin; idle > 0) {
    notes.add(Note::Kind::late_start,
              Message("the series starts at {}, so the {} before that are left out",
                      notes.name(begin), count_of(idle, "zero")));
  }
  const int future = std::max(job.horizon_end() - job.end, 0);
  prepare_factors(job.input, settings, job.origins().front(), future, job.data);
  note_factors(job.input, settings, job.origins().front(), future, job.data, notes);

  if (job.calendar->has_holidays && !is_ensemble(options.model)) {
    notes.add(Note::Kind::holidays, Message("{} uses no holidays", model_name(options.model)));
  } else if (job.calendar->has_holidays && !TimeScale(job.input).takes_holidays()) {
    notes.add(Note::Kind::holidays,
              "holidays are not used, since they need timestamps at most a quarter apart");
  } else if (job.calendar->has_holidays &&
             !job.calendar->holidays.covers(static_cast<int>(calendar::floor_div(
                 job.input.time_at(job.horizon_end() - 1), calendar::one_day)))) {
    notes.add(Note::Kind::holidays, "the table of holidays does not reach the horizon's years");
  }
  if (const Runs runs(job, options); runs.horizon % runs.step != 0) {
    notes.add(Note::Kind::summary, Message("the last row covers only {} of its {} points",
                                           runs.horizon % runs.step, runs.step));
  }
  if (job.past_origins.empty()) note_period(job, options, notes);
}

void note_stand_in(const Job& job, bool found_no_window, const Notes& notes) {
  const ModelSettings& settings = job.settings;
  const int n = job.data.size();
  const std::string_view model = model_name(settings.model());
  const char* stand_in = settings.naive_lag(n) > 1 ? "seasonal-naive" : "naive";
  if (is_ensemble(settings.model())) stand_in = "structural";
  if (found_no_window) {
    return notes.add(Note::Kind::fallback,
                     Message("{} found no window to compare (flat, or mostly gaps), and falls "
                             "back to naive",
                             model));
  }
  notes.add(Note::Kind::fallback,
            Message("with {}, the series is too short for {} at this {}, and falls back to {}",
                    count_of(n, "value"), model,
                    uses_kernels(settings.model()) ? settings.demands() : "period", stand_in));
}

std::size_t memory_share(std::span<const Job> jobs) {
  constexpr std::size_t fixed_bytes = 12'000'000;
  std::size_t points = 0;
  for (const Job& job : jobs) points += job.data.values.size();
  return fixed_bytes + sizeof(double) * points;
}

}  // namespace emmsp::forecasting

int emmsp::find_horizon(const Series& series, const Options& options) {
  forecasting::Periods periods{};
  if (series.horizon == 0 && options.horizon == 0) {
    if (const std::vector<int> found = find_periods(series); !found.empty()) periods[0] = found[0];
  }
  return forecasting::horizon_for(options, periods, series.horizon);
}
