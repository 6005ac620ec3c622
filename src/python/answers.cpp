#include "python/answers.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "commands/columns.hpp"
#include "commands/pages.hpp"
#include "commands/vintage.hpp"
#include "core/large_pages.hpp"
#include "core/pipeline.hpp"
#include "device/runtime.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::python {
namespace {

using commands::Reach;
using SeriesSpan = std::span<const Series>;

/// Gives `keep` the index and result of each series that `compute` did not fail on.
template <class Compute, class Keep>
void for_results(Call& call, const Compute& compute, const Keep& keep) {
  call.for_slices([&](std::size_t first, SeriesSpan series, const Options& options) {
    const auto results = compute(series, options);
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (call.review(first + i, results[i])) keep(first + i, results[i]);
    }
  });
}

auto run_backtest(const BacktestOptions& wishes) {
  return [wishes](SeriesSpan series, const Options& options) {
    return backtest(series, options, wishes);
  };
}

auto run_tune(const TuneOptions& wishes) {
  return
      [wishes](SeriesSpan series, const Options& options) { return tune(series, options, wishes); };
}

std::vector<Outcome> run_nothing(SeriesSpan series, const Options& /*options*/) {
  return std::vector<Outcome>(series.size());
}

/// Many short series make thousands of small parallel steps, and handing each to Kokkos's thread
/// would cost more than the command pays. No Python runs in these options' callbacks.
PanelForecast forecast_in_one_turn(SeriesSpan series, const Options& options) {
  if (!uses_kernels(options)) return forecast_panel(series, options);
  PanelForecast forecasts;
  device::with_kokkos([&] { forecasts = forecast_panel(series, options); });
  return forecasts;
}

/// Adds each step's series and time. The forecasts are those of the series from `first` on.
void add_step_keys(const Call& call, std::size_t first, const PanelForecast& forecasts,
                   Table& table) {
  const std::vector<std::size_t>& offsets = forecasts.offsets;
  const std::size_t rows = offsets.back(), count = forecasts.origins.size();
  const std::span indices = grow(table.next<Integers>(), rows);
  auto& times = table.next<Times>();
  const std::span local = grow(times.local, rows);
  const std::span minutes = grow(times.offsets, rows);
  const auto fill = [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const calendar::Timeline& timeline = call.dataset().source(first + i).timeline;
      for (std::size_t row = offsets[i]; row < offsets[i + 1]; ++row) {
        const std::int64_t position =
            timeline.row_index(forecasts.origins[i], row - offsets[i], forecasts.strides[i]);
        indices[row] = static_cast<std::int64_t>(first + i);
        local[row] = timeline.local_time(position);
        minutes[row] = Times::offset_of(timeline.zone_at(position));
      }
    }
  };
  for_blocks(call.threads(), count, rows / count * 2 * sizeof(std::int64_t), fill);
  if (rows > 0) times.are_numbers = !call.dataset().source(indices[0]).timeline.has_stamps();
}

Table forecast_table(Call& call) {
  Table table(commands::forecast_columns(call.options()), {Integers(), Times()});
  call.for_slices([&](std::size_t first, SeriesSpan series, const Options& options) {
    const PanelForecast forecasts = forecast_in_one_turn(series, options);
    call.review(first, forecasts);
    add_step_keys(call, first, forecasts, table.row());
    append(table.next<Reals>(), forecasts.values);
    for (const Interval& interval : forecasts.intervals) {
      append(table.next<Reals>(), interval.lower);
      append(table.next<Reals>(), interval.upper);
    }
    for (const Quantile& quantile : forecasts.quantiles)
      append(table.next<Reals>(), quantile.values);
  });
  return table;
}

void add_prediction(std::size_t i, const grid::TimedSeries& series, const Prediction& prediction,
                    Table& table) {
  const commands::PredictionTimes times(series, prediction);
  const std::size_t horizon = prediction.values.size();
  for (std::size_t h = 0; h < horizon; ++h) {
    table.row(i).time(*times.series, times.index_of(h)).time(*times.series, times.origin - 1);
    table.real(prediction.actual[h]).real(prediction.values[h]);
    for (std::size_t at = h; at < prediction.lower.size(); at += horizon)
      table.real(prediction.lower[at]).real(prediction.upper[at]);
    for (std::size_t at = h; at < prediction.quantiles.size(); at += horizon)
      table.real(prediction.quantiles[at]);
  }
}

Table prediction_table(Call& call) {
  Table table(commands::prediction_columns(call.options()), {Integers(), Times(), Times()});
  call.for_slices([&](std::size_t first, SeriesSpan series, const Options& options) {
    BacktestOptions wishes{.origins = call.request().backtest.origins, .baselines = false};
    wishes.on_prediction = [&](const Prediction& prediction) {
      const std::size_t i = first + prediction.series;
      add_prediction(i, call.dataset().source(i), prediction, table);
    };
    const std::vector<Backtest> results = backtest(series, options, wishes);
    for (std::size_t i = 0; i < results.size(); ++i) call.review(first + i, results[i]);
  });
  return table;
}

Table score_table(Call& call) {
  const Request& request = call.request();
  Table table(commands::score_columns(call.options().levels, request.scores),
              {Integers(), Texts(), Integers()});
  for_results(call, run_backtest(request.backtest), [&](std::size_t i, const Backtest& result) {
    for (const auto& [model, figures] : commands::score_rows(result, request.scores)) {
      table.row(i).text(model_name(model)).integer(static_cast<std::int64_t>(figures.front()));
      for (const double figure : std::span(figures).subspan(1)) table.real(figure);
    }
  });
  return table;
}

Table match_table(Call& call) {
  Table table(commands::match_columns(), {Integers(), Texts(), Integers(), Times(), Times()});
  const auto find = [&](SeriesSpan series, const Options& options) {
    return matches(series, options, call.request().top);
  };
  for_results(call, find, [&](std::size_t i, const Matches& found) {
    const grid::TimedSeries& series = call.dataset().source(i);
    for (const Match& match : found.windows) {
      table.row(i).text(match.member).integer(match.rank);
      table.time(series, match.start).time(series, match.end - 1);
      table.real(match.r).real(match.weight).real(match.slope).real(match.intercept);
    }
  });
  return table;
}

Table explanation_table(Call& call) {
  Table table(commands::explanation_columns(), {Integers(), Texts(), Texts()});
  for_results(call, explain, [&](std::size_t i, const Explanation& explanation) {
    for (const Cause& cause : explanation.causes)
      table.row(i).text(commands::kind_name(cause.kind)).text(cause.name).real(cause.value);
  });
  return table;
}

Table tuning_table(Call& call) {
  Table table(commands::tuning_columns(), {Integers(), Integers(), Reals(), Reals(), Integers()});
  for_results(call, run_tune(call.request().tune), [&](std::size_t i, const Tuning& tuning) {
    for (const WindowScore& score : tuning.scores) {
      table.row(i).integer(score.window).real(score.mae_choose).real(score.mae_check);
      table.integer(score.window == tuning.chosen ? 1 : 0);
    }
  });
  return table;
}

/// Every point of every series, and after them the rows that only the factors have.
Table series_table(Call& call) {
  const io::Data& data = call.dataset().file();
  std::vector<std::string> names{"unique_id", "ds", "y"};
  names.insert(names.end(), data.factor_names.begin(), data.factor_names.end());
  Table table(names, {Integers(), Times()});
  for_results(call, run_nothing, [&](std::size_t i, const Outcome& /*outcome*/) {
    const grid::TimedSeries& series = data.series[i];
    const std::size_t points =
        data.factors.empty() ? series.values.size() : data.factor(i, 0).size();
    for (std::size_t t = 0; t < points; ++t) {
      if (series.timeline.is_skipped(static_cast<std::int64_t>(t))) continue;
      table.row(i).time(series, t).real(t < series.values.size() ? series.values[t] : NAN);
      for (std::size_t f = 0; f < data.factors.size(); ++f) table.real(data.factor(i, f)[t]);
    }
  });
  return table;
}

Table fact_table(Call& call) {
  for_results(call, run_nothing, [](std::size_t, const Outcome&) {});
  Table table({"key", "value"}, {Texts(), Texts()});
  for (const io::Fact& fact : call.dataset().file().facts)
    table.row().text(fact.key).text(fact.value);
  table.row().text("periods").text(commands::describe_periods(call.dataset(), call.threads()));
  return table;
}

/// The first and the last year of each series, with its horizon.
Table year_table(Call& call) {
  Table table({"first", "last"}, {Integers(), Integers()});
  for (std::size_t i = 0; i < call.dataset().size(); ++i) {
    const Series& series = call.dataset().series()[i];
    const calendar::Timeline& timeline = call.dataset().source(i).timeline;
    if (series.values.empty() || !timeline.has_stamps()) continue;
    const std::int64_t end = std::ssize(series.values) + find_horizon(series, call.options());
    table.row().integer(calendar::date_of(timeline.local_time(0)).year);
    table.integer(calendar::date_of(timeline.local_time(end)).year);
  }
  return table;
}

std::string forecast_report(Call& call) {
  // The page forecasts for itself, and tells of no note or failure.
  const auto review = [&](std::size_t first, SeriesSpan series, const Options& options) {
    call.review(first, forecast_in_one_turn(series, options));
  };
  call.for_slices(review, 0.5);
  return commands::forecast_page(call.dataset(), call.options_for(0.5, 1), call.request().caption);
}

/// A page lists the series that failed too.
template <class Compute>
auto all_results(Call& call, const Compute& compute) {
  auto results = compute(call.dataset().series(), call.options_for(0, 1));
  for (std::size_t i = 0; i < results.size(); ++i) call.review(i, results[i]);
  return results;
}

std::string backtest_report(Call& call) {
  BacktestOptions wishes = call.request().backtest;
  wishes.breakdown = true;
  return commands::backtest_page(call.dataset(), call.options_for(1, 1), call.request(),
                                 all_results(call, run_backtest(wishes)));
}

std::string tune_report(Call& call) {
  return commands::tune_page(call.dataset(), call.request().caption,
                             all_results(call, run_tune(call.request().tune)));
}

struct Verb {
  Purpose purpose;
  Table (*table)(Call&) = nullptr;
  std::string (*page)(Call&) = nullptr;
};

}  // namespace

Answer answer(std::string_view verb, const Flags& flags, const Inputs& inputs, Watch& watch) {
  constexpr Purpose forecasting{Reach::future}, scoring{Reach::history};
  constexpr Purpose forecast_page{.reach = Reach::future, .shows_reading = true};
  constexpr Purpose scoring_page{.reach = Reach::history, .shows_reading = true};
  constexpr Purpose reading{.reach = Reach::history, .runs_model = false};
  constexpr Purpose inspecting{.reach = Reach::history, .runs_model = false, .shows_reading = true};
  const std::map<std::string_view, Verb> verbs{
      {"forecast", {forecasting, forecast_table}},
      {"matches", {forecasting, match_table}},
      {"explain", {forecasting, explanation_table}},
      {"predictions", {scoring, prediction_table}},
      {"backtest", {scoring, score_table}},
      {"tune", {scoring, tuning_table}},
      {"read", {reading, series_table}},
      {"years", {reading, year_table}},
      {"inspect", {inspecting, fact_table}},
      {"forecast report", {forecast_page, nullptr, forecast_report}},
      {"backtest report", {scoring_page, nullptr, backtest_report}},
      {"tune report", {scoring_page, nullptr, tune_report}}};
  const auto [purpose, table, page] = verbs.at(verb);
  Call call(parse_request(flags), inputs, purpose, watch);
  Answer result;
  if (page != nullptr) {
    result.page = page(call);
  } else {
    result.table = table(call);
  }
  result.ids.reserve(call.dataset().size());
  for (const grid::TimedSeries& series : call.dataset().file().series)
    result.ids.push_back(series.id);
  result.notes = call.notes();
  result.failures = call.failures();
  return result;
}

}  // namespace emmsp::python
