#include "commands/commands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "commands/pages.hpp"
#include "commands/run.hpp"
#include "core/pipeline.hpp"
#include "device/runtime.hpp"
#include "emmsp/emmsp.hpp"
#include "report/sketch.hpp"

namespace emmsp::commands {
namespace {

using report::Format;
using report::RowWriter;

void sketch_forecasts(const Dataset& dataset, const PanelForecast& forecasts,
                      report::Output& terminal) {
  constexpr std::size_t most_sketches = 3;
  for (std::size_t i = 0; i < std::min(forecasts.origins.size(), most_sketches); ++i) {
    const grid::TimedSeries& source = dataset.source(i);
    const std::size_t origin = forecasts.origins[i];
    const std::size_t horizon = forecasts.offsets[i + 1] - forecasts.offsets[i];
    if (horizon == 0 || forecasts.strides[i] > 1) continue;
    const std::size_t shown = std::min(origin, std::max<std::size_t>(3 * horizon, 36));
    const std::size_t first = origin - shown;
    const report::Sketch sketch{
        .title = fmt::format("{}: the last {} points, then {} forecast", source.id, shown, horizon),
        .history = std::span(source.values).subspan(first, shown),
        .forecast = std::span(forecasts.values).subspan(forecasts.offsets[i], horizon),
        .first_time = time_text(source, first),
        .last_time = time_text(source, origin + horizon - 1)};
    terminal.write(report::draw_sketch(sketch, report::terminal_style()));
  }
}

// The page forecasts for itself, since it draws every step whatever the command's rows hold.
void add_forecast_page(Run& run, const Caption& caption) {
  if (!run.page) return;
  report::ProgressBar bar("report");
  Options options = run.options();
  options.progress = [&](double share) { bar.update(share); };
  run.page->write(forecast_page(run.dataset(), options, caption));
}

// The file's ending decides, so that JSON scores can go with CSV predictions.
Format prediction_format(const BacktestCommand& command) {
  const std::optional<Format> asked = command.destination.format;
  return report::format_of_name(command.predictions, asked)
      .value_or(asked == Format::json ? Format::json : Format::csv);
}

}  // namespace

std::string describe_periods(const Dataset& dataset, const Threads& threads) {
  std::map<std::vector<int>, int> counts;
  std::mutex counting;
  const std::size_t bytes_each = dataset.file().values.size() * sizeof(double) / dataset.size();
  for_blocks(threads, dataset.size(), bytes_each, [&](std::size_t begin, std::size_t end) {
    std::map<std::vector<int>, int> own;
    for (const Series& series : dataset.series().subspan(begin, end - begin)) {
      if (!series.values.empty()) ++own[find_periods(series)];
    }
    const std::lock_guard lock(counting);
    for (const auto& [periods, count] : own) counts[periods] += count;
  });
  if (counts.size() == 1) return periods_text(counts.begin()->first);
  std::string text;
  for (const auto& [periods, count] : counts) {
    text += fmt::format("{}{} ({} series)", text.empty() ? "" : "; ", periods_text(periods), count);
  }
  return text;
}

std::size_t run_forecast(const Command& command) {
  Run run("forecast", command);
  const Options& options = run.options();
  const Dataset& dataset = run.dataset();
  const bool sketch =
      run.output->is_terminal() && command.destination.format_for(*run.output) == Format::table;
  const std::size_t numbers =
      std::max(options.horizon, 1) * (1 + 2 * options.levels.size() + options.quantiles.size());
  run.write_rows(forecast_columns(options), [&](RowWriter& rows) {
    run.for_slices(numbers * sizeof(double), [&](const Slice& slice) {
      const PanelForecast forecasts = forecast_panel(slice.series, slice.options);
      run.review(forecasts, slice);
      if (sketch && slice.first == 0) sketch_forecasts(dataset, forecasts, *run.output);
      const auto series = std::span(dataset.file().series).subspan(slice.first);
      rows.write_blocks(run.threads(), forecasts.values.size(), 1,
                        [&](std::size_t begin, std::size_t end, RowWriter& block) {
                          write_steps(series, forecasts, begin, end, block);
                        });
    });
  });
  add_forecast_page(run, command.caption);
  return run.commit();
}

std::size_t run_matches(const MatchesCommand& command) {
  constexpr std::size_t most_members = 2;
  Run run("matches", command);
  run.write_rows(match_columns(), [&](RowWriter& rows) {
    run.for_slices(most_members * command.top * sizeof(Match), [&](const Slice& slice) {
      const std::vector<Matches> found = matches(slice.series, slice.options, command.top);
      run.review(found, slice);
      run.write_each(found, slice, write_matches, rows);
    });
  });
  add_forecast_page(run, command.caption);
  return run.commit();
}

std::size_t run_explain(const Command& command) {
  constexpr std::size_t usual_causes = 30;
  Run run("explain", command);
  run.write_rows(explanation_columns(), [&](RowWriter& rows) {
    run.for_slices(usual_causes * sizeof(Cause), [&](const Slice& slice) {
      const std::vector<Explanation> explanations = explain(slice.series, slice.options);
      run.review(explanations, slice);
      run.write_each(explanations, slice, write_explanation, rows);
    });
  });
  return run.commit();
}

std::size_t run_backtest(const BacktestCommand& command) {
  Run run("backtest", command, Reach::history, command.predictions);
  const Dataset& dataset = run.dataset();
  const Options& options = run.options();
  std::optional<RowWriter> predictions;
  if (run.predictions) {
    predictions.emplace(*run.predictions, prediction_format(command), prediction_columns(options),
                        true, format_on_host_threads);
  }
  std::vector<Backtest> for_page;
  run.write_rows(score_columns(options.levels, command.scores), [&](RowWriter& rows) {
    MeanScores means(command.scores);
    run.for_slices(sizeof(Backtest), [&](const Slice& slice) {
      BacktestOptions wishes = command.backtest;
      wishes.breakdown =
          run.page && dataset.size() <= most_series_told;  // Else the page asks again.
      wishes.crps =
          std::any_of(command.scores.begin(), command.scores.end(),
                      [](const ExtraScore& score) { return score.figure == &Score::crps; });
      if (predictions) {
        wishes.on_prediction = [&](const Prediction& prediction) {
          write_prediction(dataset.source(slice.first + prediction.series), prediction,
                           *predictions);
        };
      }
      const std::vector<Backtest> results = backtest(slice.series, slice.options, wishes);
      run.review(results, slice);
      if (run.page) for_page.insert(for_page.end(), results.begin(), results.end());
      const auto write_scores = [&](const grid::TimedSeries& series, const Backtest& result,
                                    RowWriter& block) {
        for (const ScoreRow& row : score_rows(result, command.scores))
          block.write(score_cells(series.id, row));
      };
      run.write_each(results, slice, write_scores, rows);
      means.add(results);
    });
    if (predictions) predictions->finish();
    if (dataset.size() == 1) return;
    for (const ScoreRow& row : means.rows()) rows.write(score_cells("", row));
  });
  if (run.page) run.page->write(backtest_page(dataset, options, command, for_page));
  return run.commit();
}

std::size_t run_tune(const TuneCommand& command) {
  Run run("tune", command, Reach::history);
  std::vector<Tuning> for_page;
  run.write_rows(tuning_columns(), [&](RowWriter& rows) {
    run.for_slices(command.tune.windows.size() * sizeof(WindowScore), [&](const Slice& slice) {
      const std::vector<Tuning> tunings = tune(slice.series, slice.options, command.tune);
      run.review(tunings, slice);
      if (run.page) for_page.insert(for_page.end(), tunings.begin(), tunings.end());
      run.write_each(tunings, slice, write_tuning, rows);
    });
  });
  if (run.page) run.page->write(tune_page(run.dataset(), command.caption, for_page));
  return run.commit();
}

std::size_t run_inspect(const Command& command) {
  Run run("inspect", command, Reach::history, "", Aim::file);
  run.for_slices(sizeof(Outcome), [&](const Slice& slice) {
    run.review(std::vector<Outcome>(slice.series.size()), slice);
  });
  run.write_rows({"key", "value"}, [&](RowWriter& rows) {
    for (const io::Fact& fact : run.dataset().file().facts) rows.write({fact.key, fact.value});
    rows.write({"periods", describe_periods(run.dataset(), run.threads())});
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

}  // namespace emmsp::commands
