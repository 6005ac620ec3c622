#include "job/commands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "device/runtime.hpp"
#include "emmsp/emmsp.hpp"
#include "job/pages.hpp"
#include "job/run.hpp"
#include "report/sketch.hpp"

namespace emmsp::job {
namespace {

using report::Format;
using report::RowWriter;

void sketch_forecasts(const Dataset& dataset, const std::vector<Forecast>& forecasts,
                      report::Output& terminal) {
  constexpr std::size_t most_sketches = 3;
  for (std::size_t i = 0; i < std::min(forecasts.size(), most_sketches); ++i) {
    const io::Series& source = dataset.source(i);
    const Forecast& forecast = forecasts[i];
    if (forecast.values.empty()) continue;
    const std::size_t horizon = forecast.values.size();
    const std::size_t shown = std::min(forecast.origin, std::max<std::size_t>(3 * horizon, 36));
    const std::size_t first = forecast.origin - shown;
    const report::Sketch sketch{
        .title = fmt::format("{}: the last {} points, then {} forecast", source.id, shown, horizon),
        .history = std::span(source.values).subspan(first, shown),
        .forecast = forecast.values,
        .first_time = time_text(source, first),
        .last_time = time_text(source, forecast.origin + horizon - 1)};
    terminal.write(report::draw_sketch(sketch, report::terminal_style()));
  }
}

// Bounds the memory that results hold while they wait to be written, and still fills a GPU.
std::size_t series_per_call(const Options& options) {
  constexpr std::size_t most_series = 16'384;
  constexpr std::size_t most_numbers = 4'000'000;
  const std::size_t numbers = std::max(options.horizon, 1) * (1 + 2 * options.levels.size());
  return std::clamp<std::size_t>(most_numbers / numbers, 1, most_series);
}

// The file's ending decides, so that JSON scores can go with CSV predictions.
Format prediction_format(const BacktestCommand& command) {
  if (command.predictions.ends_with(".csv")) return Format::csv;
  const bool json =
      command.predictions.ends_with(".json") || command.destination.format == Format::json;
  return json ? Format::json : Format::csv;
}

// "24,168", or with several kinds "24 (400 series); none (14 series)".
std::string describe_periods(const Dataset& dataset) {
  std::map<std::vector<int>, int> counts;
  for (const Series& series : dataset.series()) {
    if (!series.values.empty()) ++counts[find_periods(series)];
  }
  if (counts.size() == 1) return periods_text(counts.begin()->first);
  std::string text;
  for (const auto& [periods, count] : counts) {
    text += fmt::format("{}{} ({} series)", text.empty() ? "" : "; ", periods_text(periods), count);
  }
  return text;
}

}  // namespace

std::size_t run_forecast(const Command& command) {
  Run run("forecast", command);
  const Options& options = command.settings.options;
  const Dataset& dataset = run.dataset();
  const bool sketch =
      run.output->is_terminal() && command.destination.format_for(*run.output) == Format::table;
  const std::size_t slice = run.page ? dataset.size() : series_per_call(options);
  const auto share = [&](std::size_t done) { return static_cast<double>(done) / dataset.size(); };
  run.write_rows(forecast_columns(options.levels), [&](RowWriter& rows) {
    for (std::size_t first = 0; first < dataset.size(); first += slice) {
      const std::size_t count = std::min(slice, dataset.size() - first);
      const std::vector<Forecast> forecasts = forecast(
          dataset.series().subspan(first, count), run.options(share(first), share(first + count)));
      run.review(forecasts, first);
      if (run.page) run.page->write(forecast_page(dataset, options, forecasts));
      if (sketch && first == 0) sketch_forecasts(dataset, forecasts, *run.output);
      for (std::size_t i = 0; i < count; ++i) {
        write_forecast(dataset.source(first + i), forecasts[i], rows);
      }
    }
  });
  return run.commit();
}

std::size_t run_matches(const MatchesCommand& command) {
  Run run("matches", command);
  const Options& options = command.settings.options;
  const std::vector<Matches> found = matches(run.dataset().series(), run.options(), command.top);
  run.review(found);
  if (run.page) {
    run.page->write(
        forecast_page(run.dataset(), options, forecast(run.dataset().series(), options)));
  }
  run.write_rows(match_columns(), found, write_matches);
  return run.commit();
}

std::size_t run_backtest(const BacktestCommand& command) {
  Run run("backtest", command, command.predictions);
  const Dataset& dataset = run.dataset();
  const Options& options = command.settings.options;
  BacktestOptions backtest_options = command.backtest;
  backtest_options.breakdown = run.page.has_value();
  std::optional<RowWriter> predictions;
  if (run.predictions) {
    predictions.emplace(*run.predictions, prediction_format(command),
                        prediction_columns(options.levels));
    backtest_options.on_prediction = [&](const Prediction& prediction) {
      write_prediction(dataset.source(prediction.series), prediction, *predictions);
    };
  }
  const std::vector<Backtest> results = backtest(dataset.series(), run.options(), backtest_options);
  run.review(results);
  if (predictions) predictions->finish();
  if (run.page) run.page->write(backtest_page(dataset, options, results));
  run.write_rows(score_columns(options.levels), [&](RowWriter& rows) {
    for (std::size_t i = 0; i < results.size(); ++i) {
      for (const ScoreRow& row : score_rows(results[i]))
        rows.write(score_cells(dataset.source(i).id, row));
    }
    if (results.size() == 1) return;
    for (const ScoreRow& row : mean_score_rows(results)) rows.write(score_cells("", row));
  });
  return run.commit();
}

std::size_t run_tune(const TuneCommand& command) {
  Run run("tune", command);
  const std::vector<Tuning> tunings = tune(run.dataset().series(), run.options(), command.tune);
  run.review(tunings);
  if (run.page) run.page->write(tune_page(run.dataset(), tunings));
  run.write_rows(tuning_columns(), tunings, write_tuning);
  return run.commit();
}

std::size_t run_inspect(const Command& command) {
  Run run("inspect", command);
  run.review(std::vector<Outcome>(run.dataset().size()));
  run.write_rows({"key", "value"}, [&](RowWriter& rows) {
    for (const io::Fact& fact : run.dataset().file().facts) rows.write({fact.key, fact.value});
    rows.write({"periods", describe_periods(run.dataset())});
  });
  return run.commit();
}

void run_info(const report::Destination& destination) {
  report::Output output(destination.path);
  const device::Description machine = device::describe();
  const Format format = destination.format_for(output);
  RowWriter rows(output, format, {"key", "value"});
  rows.write({"version", machine.version});
  rows.write({"kokkos version", machine.kokkos_version});
  rows.write({"backend", machine.backend});
  rows.write({"device", machine.device});
  rows.write({"threads", std::to_string(machine.threads)});
  rows.write({"scratch bytes", std::to_string(machine.scratch_bytes)});
  rows.write({"instruction set", machine.instruction_set});
  rows.finish();
  output.commit();
}

}  // namespace emmsp::job
