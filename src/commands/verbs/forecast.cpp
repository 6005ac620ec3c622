// The verbs that go past the series' ends: forecast, and the two that say how it came about.
#include <fmt/core.h>

#include <algorithm>

#include "commands/reports/reports.hpp"
#include "commands/verbs/verbs.hpp"
#include "device/runtime.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands {
namespace {

/// Many short series make thousands of small parallel steps. From Python each would be handed to
/// Kokkos's thread on its own, so the whole slice is handed over at once.
PanelForecast forecast_slice(const Slice& slice) {
  if (!uses_kernels(slice.options)) return forecast_panel(slice.series, slice.options);
  PanelForecast forecasts;
  device::with_kokkos([&] { forecasts = forecast_panel(slice.series, slice.options); });
  return forecasts;
}

void pass_on_outcomes(const Slice& slice, const PanelForecast& forecasts, ResultSink& sink) {
  auto note = forecasts.notes.begin();
  auto failure = forecasts.failures.begin();
  for (std::size_t i = 0; i < slice.series.size(); ++i) {
    Outcome outcome;
    for (; note != forecasts.notes.end() && note->series == i; ++note)
      outcome.notes.push_back(note->note);
    if (failure != forecasts.failures.end() && failure->series == i) {
      outcome.error = failure->error;
      outcome.error_topic = failure++->error_topic;
    }
    sink.on_outcome(slice, i, outcome);
  }
}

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

// The page forecasts for itself, since it draws every step whatever the verb's rows hold.
void add_forecast_page(const Runner& run) {
  if (!run.sink.wants_page()) return;
  run.sink.on_page(forecast_page(run.dataset(), run.page_options(), run.settings.caption));
}

void run_forecast(const Runner& run) {
  const Options& options = run.settings.options;
  const std::size_t numbers =
      std::max(options.horizon, 1) * (1 + 2 * options.levels.size() + options.quantiles.size());
  RowSink& rows = run.open(forecast_columns(options));
  run.for_slices(numbers * sizeof(double), [&](const Slice& slice) {
    const PanelForecast forecasts = forecast_slice(slice);
    pass_on_outcomes(slice, forecasts, run.sink);
    run.sink.on_forecasts(slice, forecasts);
    rows.write(forecasts.values.size(), 1,
               [&](std::size_t begin, std::size_t end, RowBuilder& row) {
                 write_steps(slice, forecasts, begin, end, row);
               });
  });
  rows.finish();
  add_forecast_page(run);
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
  add_forecast_page(run);
}

void run_explain(const Runner& run) {
  using Type = OutputColumn::Type;
  constexpr std::size_t usual_causes = 30;
  const std::vector kinds{"member", "calendar", "holiday", "factor", "shift"};
  RowSink& rows =
      run.open({{"unique_id", Type::id}, {"kind", Type::text}, {"name", Type::text}, {"value"}});
  run.for_slices(usual_causes * sizeof(Cause), [&](const Slice& slice) {
    const auto write = [&](std::size_t i, const Explanation& explanation, RowBuilder& row) {
      for (const Cause& cause : explanation.causes) {
        row.id(slice.label(i)).text(kinds.at(static_cast<std::size_t>(cause.kind)));
        row.text(cause.name).real(cause.value).end();
      }
    };
    run.add(slice, explain(slice.series, slice.options), rows, write);
  });
  rows.finish();
}

}  // namespace

const Verb forecast_verb{.name = "forecast", .run = run_forecast};
const Verb matches_verb{.name = "matches", .run = run_matches};
const Verb explain_verb{.name = "explain", .run = run_explain};

OutputColumns forecast_columns(const Options& options, const OutputColumns& between) {
  using Type = OutputColumn::Type;
  OutputColumns columns{{"unique_id", Type::id}, {"ds", Type::time}};
  columns.insert(columns.end(), between.begin(), between.end());
  columns.push_back({"emmsp"});
  for (const double level : options.levels) {
    columns.push_back({fmt::format("emmsp-lo-{}", level)});
    columns.push_back({fmt::format("emmsp-hi-{}", level)});
  }
  for (const double quantile : options.quantiles)
    columns.push_back({fmt::format("emmsp-q-{}", quantile)});
  return columns;
}

}  // namespace emmsp::commands
