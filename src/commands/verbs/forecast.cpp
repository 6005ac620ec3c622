// The verbs that go past the series' ends: forecast, and the two that say how it came about.
#include <algorithm>

#include "commands/plan/plan_forecast.hpp"
#include "commands/plan/scenarios.hpp"
#include "commands/reports/reports.hpp"
#include "commands/verbs/verbs.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands {
namespace {

/// Writes the steps [begin, end) of the flat arrays.
void write_steps(const Slice& slice, const PanelForecast& forecasts, std::size_t begin,
                 std::size_t end, RowBuilder& row) {
  const std::vector<std::size_t>& offsets = forecasts.offsets;
  std::string last_time;
  for (std::size_t step = begin; step < end;) {
    const std::size_t i = std::ranges::upper_bound(offsets, step) - offsets.begin() - 1;
    const SeriesLabel label = slice.label(i);
    const calendar::Timeline& timeline = slice.source(i).timeline;
    const std::size_t origin = forecasts.origins[i];
    // Dates that run out of years are refused here, before any of the series' rows is written.
    last_time.clear();
    timeline.append(static_cast<std::int64_t>(origin) + forecasts.horizons[i] - 1, last_time);
    for (; step < std::min(end, offsets[i + 1]); ++step) {
      row.id(label).time(timeline,
                         timeline.row_index(origin, step - offsets[i], forecasts.strides[i]));
      row.real(forecasts.values[step]);
      for (const Interval& interval : forecasts.intervals)
        row.real(interval.lower[step]).real(interval.upper[step]);
      for (const Quantile& quantile : forecasts.quantiles) row.real(quantile.values[step]);
      row.end();
    }
  }
}

void write_plain_rows(const Runner& run, RowSink& rows) {
  const Options& options = run.settings.options;
  const std::size_t numbers =
      std::max(options.horizon, 1) * (1 + 2 * options.levels.size() + options.quantiles.size());
  run.for_slices(numbers * sizeof(double), [&](const Slice& slice) {
    const PanelForecast forecasts = forecast_slice(slice.series, slice.options);
    const std::vector<Outcome> outcomes = outcomes_of(forecasts);
    for (std::size_t i = 0; i < outcomes.size(); ++i) run.sink.on_outcome(slice, i, outcomes[i]);
    run.sink.on_forecasts(slice, forecasts);
    rows.write(forecasts.values.size(), 1,
               [&](std::size_t begin, std::size_t end, RowBuilder& row) {
                 write_steps(slice, forecasts, begin, end, row);
               });
  });
}

/// Writes the rows, if there is a sink for them, and then any page.
void forecast_with_page(const Runner& run, RowSink* rows) {
  const Settings& settings = run.settings;
  const bool has_page = run.sink.wants_page();
  if (run.source.is_whole) require_scenario_rows(run.dataset(), settings);
  PlanForPage plan;
  if (settings.has_plan() || (has_page && run.dataset().size() > 1)) {
    if (has_page && !settings.plan.totals) plan.survey = survey_for_page(run.dataset(), settings);
    if (has_page && settings.plan.totals) plan.survey = settings.survey;
    if (has_page || rows != nullptr)
      PlanForecast(settings, has_page ? &plan : nullptr).run(run, rows);
  } else if (rows != nullptr) {
    write_plain_rows(run, *rows);
  }
  if (rows != nullptr) rows->finish();
  if (has_page)
    run.sink.on_page(forecast_page(run.dataset(), run.page_options(), settings, std::move(plan)));
}

void run_forecast(const Runner& run) {
  forecast_with_page(run, &run.open(forecast_columns(run.settings)));
}

void run_matches(const Runner& run) {
  using Type = OutputColumn::Type;
  constexpr std::size_t most_members = 2;
  const int top = run.settings.top;
  RowSink& rows = run.open({{"unique_id", Type::id},
                            {"member", Type::text},
                            {"rank", Type::integer},
                            {"start", Type::time},
                            {"end", Type::time},
                            {"r"},
                            {"weight"},
                            {"slope"},
                            {"intercept"}});
  run.for_slices(most_members * top * sizeof(Match), [&](const Slice& slice) {
    const auto write = [&](std::size_t i, const Matches& found, RowBuilder& row) {
      const calendar::Timeline& timeline = slice.source(i).timeline;
      for (const Match& match : found.windows) {
        row.id(slice.label(i)).text(match.member).integer(match.rank);
        row.time(timeline, match.start).time(timeline, match.end - 1);
        row.real(match.r).real(match.weight).real(match.slope).real(match.intercept).end();
      }
    };
    run.add(slice, matches(slice.series, slice.options, top), rows, write);
  });
  rows.finish();
  forecast_with_page(run, nullptr);
}

void run_explain(const Runner& run) {
  using Type = OutputColumn::Type;
  constexpr std::size_t usual_causes = 30;
  const std::vector kinds{"member", "calendar", "holiday", "factor", "shift", "sibling"};
  require_scenario_rows(run.dataset(), run.settings);
  const std::vector<std::string> cases = case_names(run.settings);
  OutputColumns columns{
      {"unique_id", Type::id}, {"kind", Type::text}, {"name", Type::text}, {"value"}};
  if (cases.size() > 1) columns.push_back({"scenario", Type::text});
  RowSink& rows = run.open(columns);
  run.for_slices(cases.size() * usual_causes * sizeof(Cause), [&](const Slice& slice) {
    std::vector<std::vector<Explanation>> by_case;
    for (const std::string& name : cases) {
      by_case.push_back(
          explain(ScenarioSeries(slice, run.settings, by_case.size()).series(), slice.options));
      for (std::size_t i = 0; i < slice.series.size() && by_case.size() > 1; ++i)
        add_outcome(name, by_case.back()[i], by_case.front()[i]);
    }
    const auto write = [&](std::size_t i, const Explanation& base, RowBuilder& row) {
      for (std::size_t number = 0; number < cases.size() && base.error.empty(); ++number) {
        for (const Cause& cause : by_case[number][i].causes) {
          row.id(slice.label(i)).text(kinds.at(static_cast<std::size_t>(cause.kind)));
          row.text(cause.name).real(cause.value);
          if (cases.size() > 1) row.text(cases[number]);
          row.end();
        }
      }
    };
    run.add(slice, by_case.front(), rows, write);
  });
  rows.finish();
}

}  // namespace

const Verb forecast_verb{.name = "forecast", .run = run_forecast};
const Verb matches_verb{.name = "matches",
                        .run = run_matches,
                        .idle_options = "scenario parts totals multiply since above below"};
const Verb explain_verb{.name = "explain",
                        .run = run_explain,
                        .idle_options = "parts totals multiply since above below"};

}  // namespace emmsp::commands
