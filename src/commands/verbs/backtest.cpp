// The verbs that forecast from past origins: backtest and tune.
#include <algorithm>

#include "commands/plan/plan_backtest.hpp"
#include "commands/reports/reports.hpp"
#include "commands/review.hpp"
#include "commands/scores.hpp"
#include "commands/verbs/verbs.hpp"
#include "commands/vintage.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands {
namespace {

/// Predictions come one at a time, and a GPU makes them faster than one thread can format them. So
/// they are collected, and written a block at a time.
class PredictionBuffer {
 public:
  PredictionBuffer(const Slice& slice, RowSink& rows) : slice_(slice), rows_(rows) {}

  void add(const Prediction& prediction) {
    const PredictionTimes times(slice_.source(prediction.series), prediction);
    const std::size_t horizon = prediction.values.size();
    for (std::size_t h = 0; h < horizon; ++h) {
      keys_.push_back({slice_.label(prediction.series), &times.series->timeline, times.index_of(h),
                       times.origin - 1});
      numbers_.push_back(prediction.actual[h]);
      numbers_.push_back(prediction.values[h]);
      for (std::size_t at = h; at < prediction.lower.size(); at += horizon) {
        numbers_.push_back(prediction.lower[at]);
        numbers_.push_back(prediction.upper[at]);
      }
      for (std::size_t at = h; at < prediction.quantiles.size(); at += horizon)
        numbers_.push_back(prediction.quantiles[at]);
    }
    // A vintage's timeline lasts only until this call returns.
    if (keys_.size() >= most_rows || prediction.vintage != nullptr) flush();
  }

  void flush() {
    rows_.write(keys_.size(), 1, [&](std::size_t begin, std::size_t end, RowBuilder& row) {
      for (std::size_t i = begin; i < end; ++i) {
        const auto& [label, timeline, step, cutoff] = keys_[i];
        const std::size_t width = numbers_.size() / keys_.size();
        row.id(label).time(*timeline, step).time(*timeline, cutoff);
        for (const double number : std::span(numbers_).subspan(i * width, width)) row.real(number);
        row.end();
      }
    });
    keys_.clear();
    numbers_.clear();
  }

 private:
  static constexpr std::size_t most_rows = 1 << 15;  // Enough to keep 16 threads formatting.

  struct PredictionKey {
    SeriesLabel label;
    const calendar::Timeline* timeline;
    std::size_t step;
    std::size_t cutoff;
  };

  const Slice& slice_;
  RowSink& rows_;
  std::vector<PredictionKey> keys_;
  std::vector<double> numbers_;
};

std::vector<Backtest> backtest_slice(const Slice& slice, BacktestOptions options,
                                     RowSink* predictions) {
  if (predictions == nullptr) return backtest(slice.series, slice.options, options);
  PredictionBuffer buffer(slice, *predictions);
  options.on_prediction = [&](const Prediction& prediction) { buffer.add(prediction); };
  std::vector<Backtest> results = backtest(slice.series, slice.options, options);
  buffer.flush();
  return results;
}

/// A batch's journal keeps each series' contribution to its totals in one piece, for the merge.
void require_room_in_journal(std::size_t bytes) {
  constexpr std::size_t megabyte = 1'000'000, most_megabytes = 32;
  if (bytes <= most_megabytes * megabyte) return;
  throw MessageError(Error::Kind::usage,
                     Message("with {--totals}, a batch keeps at most {} MB of each series' "
                             "forecasts, and these origins need {}; give fewer {--origins}, or use "
                             "the backtest command, which has no such limit",
                             most_megabytes, bytes / megabyte + 1));
}

void run_backtest(const Runner& run) {
  const Settings& settings = run.settings;
  const bool has_page = run.sink.wants_page();
  BacktestOptions options = settings.backtest;
  // With more series, the page backtests again the few that it charts.
  options.breakdown = has_page && run.dataset().size() <= most_series_told;
  RowSink* const predictions = run.open_predictions(forecast_columns(settings, true));
  RowSink& rows = run.open(score_columns(settings.options.levels, settings.scores));
  MeanScores means;
  std::vector<Backtest> for_page;
  std::optional<PlanBacktest> plan;
  std::optional<plan::TotalSums> sums;
  if (settings.has_plan()) plan.emplace(settings);
  const std::size_t numbers = plan ? plan->contribution_size() : 0;
  const bool is_for_merge = settings.plan.totals && !run.source.is_whole;
  if (plan && settings.plan.totals && !is_for_merge) sums.emplace(plan->new_sums());
  const std::size_t kept_bytes = is_for_merge ? numbers * sizeof(double) : 0;
  require_room_in_journal(kept_bytes);
  run.for_slices(sizeof(Backtest) + kept_bytes, [&](const Slice& slice) {
    std::vector<std::vector<double>> for_merge(is_for_merge ? slice.series.size() : 0);
    const auto contribute = [&](std::size_t i, std::size_t offset, std::span<const double> part) {
      if (sums) return sums->add(slice.first + i, part, offset);
      for_merge[i].resize(numbers);
      std::ranges::copy(part, &for_merge[i][offset]);
    };
    const std::vector<Backtest> results = plan ? plan->score(slice, predictions, contribute)
                                               : backtest_slice(slice, options, predictions);
    run.add(slice, results, rows, [&](std::size_t i, const Backtest& result, RowBuilder& row) {
      write_scores(slice.label(i), score_rows(result, settings.scores), row);
    });
    if (is_for_merge) run.sink.on_contributions(for_merge);
    for (const Backtest& result : results) means.add(score_rows(result, settings.scores));
    if (has_page) for_page.insert(for_page.end(), results.begin(), results.end());
  });
  std::vector<Backtest> totals;
  if (plan && sums) totals = plan->write_totals(*sums, run.dataset().size(), rows, predictions);
  if (predictions != nullptr) predictions->finish();
  if (run.source.is_whole && run.dataset().size() > 1)
    rows.write(1, 1, [&](auto, auto, RowBuilder& row) { write_scores({}, means.rows(), row); });
  rows.finish();
  if (has_page)
    run.sink.on_page(backtest_page(run.dataset(), run.page_options(), settings, for_page, totals));
}

void run_tune(const Runner& run) {
  using Type = OutputColumn::Type;
  const TuneOptions options{run.settings.backtest.origins, run.settings.windows};
  RowSink& rows = run.open({{"unique_id", Type::id},
                            {"window", Type::integer},
                            {"mae-choose"},
                            {"mae-check"},
                            {"chosen", Type::integer}});
  std::vector<Tuning> for_page;
  run.for_slices(options.windows.size() * sizeof(WindowScore), [&](const Slice& slice) {
    const std::vector<Tuning> tunings = tune(slice.series, slice.options, options);
    run.add(slice, tunings, rows, [&](std::size_t i, const Tuning& tuning, RowBuilder& row) {
      for (const WindowScore& score : tuning.scores) {
        row.id(slice.label(i)).integer(score.window).real(score.mae_choose).real(score.mae_check);
        row.integer(score.window == tuning.chosen ? 1 : 0).end();
      }
    });
    if (run.sink.wants_page()) for_page.insert(for_page.end(), tunings.begin(), tunings.end());
  });
  rows.finish();
  if (run.sink.wants_page())
    run.sink.on_page(tune_page(run.dataset(), run.settings.caption, for_page));
}

}  // namespace

const Verb backtest_verb{.name = "backtest",
                         .reach = Reach::history,
                         .run = run_backtest,
                         .idle_options = "scenario until since"};
const Verb tune_verb{.name = "tune",
                     .reach = Reach::history,
                     .run = run_tune,
                     .idle_options = "scenario parts totals multiply until since above below"};

}  // namespace emmsp::commands
