#include "commands/columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "commands/vintage.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands {
namespace {

using report::Cell;

// Makes `ds` cells, each valid until the next. Without timestamps they are numbers.
class TimeCell {
 public:
  explicit TimeCell(const grid::TimedSeries& series) : timeline_(series.timeline) {}

  Cell at(std::size_t position) {
    const auto index = static_cast<std::int64_t>(position);
    if (!timeline_.has_stamps()) return timeline_.number(index);
    text_.clear();
    timeline_.append(index, text_);
    return text_;
  }

 private:
  const calendar::Timeline& timeline_;
  std::string text_;
};

Columns with_forecast(Columns columns, const Options& options) {
  columns.emplace_back("emmsp");
  for (const double level : options.levels) {
    columns.push_back(fmt::format("emmsp-lo-{}", level));
    columns.push_back(fmt::format("emmsp-hi-{}", level));
  }
  for (const double quantile : options.quantiles)
    columns.push_back(fmt::format("emmsp-q-{}", quantile));
  return columns;
}

// Fills in the cells after `ds` from a Forecast or a PanelForecast.
template <class Arrays>
void set_numbers(const Arrays& arrays, std::size_t step, std::vector<Cell>& cells) {
  cells.resize(3 + 2 * arrays.intervals.size() + arrays.quantiles.size());
  auto cell = cells.begin() + 2;
  *cell++ = arrays.values[step];
  for (const Interval& interval : arrays.intervals) {
    *cell++ = interval.lower[step];
    *cell++ = interval.upper[step];
  }
  for (const Quantile& quantile : arrays.quantiles) *cell++ = quantile.values[step];
}

}  // namespace

Columns forecast_columns(const Options& options) {
  return with_forecast({"unique_id", "ds"}, options);
}

void write_forecast(const grid::TimedSeries& series, const Forecast& forecast,
                    report::RowWriter& rows) {
  TimeCell time(series);
  // Dates that run out of years are refused here, before any row is written.
  if (!forecast.values.empty()) time.at(forecast.origin + forecast.horizon - 1);
  std::vector<Cell> cells;
  for (std::size_t h = 0; h < forecast.values.size(); ++h) {
    set_numbers(forecast, h, cells);
    cells[0] = series.id;
    cells[1] = time.at(series.timeline.row_index(forecast.origin, h, forecast.stride));
    rows.write(cells);
  }
}

void write_steps(std::span<const grid::TimedSeries> series, const PanelForecast& forecasts,
                 std::size_t begin, std::size_t end, report::RowWriter& rows) {
  const std::vector<std::size_t>& offsets = forecasts.offsets;
  std::vector<Cell> cells;
  for (std::size_t step = begin; step < end;) {
    const std::size_t i = std::ranges::upper_bound(offsets, step) - offsets.begin() - 1;
    TimeCell time(series[i]);
    time.at(forecasts.origins[i] + forecasts.horizons[i] - 1);  // As above.
    for (; step < std::min(end, offsets[i + 1]); ++step) {
      set_numbers(forecasts, step, cells);
      cells[0] = series[i].id;
      cells[1] = time.at(series[i].timeline.row_index(forecasts.origins[i], step - offsets[i],
                                                      forecasts.strides[i]));
      rows.write(cells);
    }
  }
}

Columns prediction_columns(const Options& options) {
  return with_forecast({"unique_id", "ds", "cutoff", "y"}, options);
}

void write_prediction(const grid::TimedSeries& series, const Prediction& prediction,
                      report::RowWriter& rows) {
  const PredictionTimes times(series, prediction);
  TimeCell time(*times.series);
  TimeCell cutoff_time(*times.series);
  const Cell cutoff = cutoff_time.at(times.origin - 1);
  const std::size_t horizon = prediction.values.size();
  std::vector<Cell> cells;
  for (std::size_t h = 0; h < horizon; ++h) {
    cells = {series.id, time.at(times.index_of(h)), cutoff, prediction.actual[h],
             prediction.values[h]};
    for (std::size_t i = h; i < prediction.lower.size(); i += horizon) {
      cells.insert(cells.end(), {prediction.lower[i], prediction.upper[i]});
    }
    for (std::size_t i = h; i < prediction.quantiles.size(); i += horizon) {
      cells.emplace_back(prediction.quantiles[i]);
    }
    rows.write(cells);
  }
}

Columns match_columns() {
  return {"unique_id", "member", "rank", "start", "end", "r", "weight", "slope", "intercept"};
}

void write_matches(const grid::TimedSeries& series, const Matches& matches,
                   report::RowWriter& rows) {
  TimeCell first(series);
  TimeCell last(series);
  for (const Match& match : matches.windows) {
    rows.write({series.id, match.member, match.rank, first.at(match.start), last.at(match.end - 1),
                match.r, match.weight, match.slope, match.intercept});
  }
}

Columns explanation_columns() { return {"unique_id", "kind", "name", "value"}; }

std::string_view kind_name(Cause::Kind kind) {
  constexpr std::array<std::string_view, 5> kinds{"member", "calendar", "holiday", "factor",
                                                  "shift"};
  return kinds.at(static_cast<std::size_t>(kind));
}

void write_explanation(const grid::TimedSeries& series, const Explanation& explanation,
                       report::RowWriter& rows) {
  for (const Cause& cause : explanation.causes) {
    rows.write({series.id, kind_name(cause.kind), cause.name, cause.value});
  }
}

Columns score_columns(std::span<const double> levels, const ExtraScores& extras) {
  Columns columns = {"unique_id", "model", "origins", "mae", "rmse", "smape", "mase"};
  for (const double level : levels) columns.push_back(fmt::format("cover-{}", level));
  for (const ExtraScore& extra : extras) columns.emplace_back(extra.name);
  return columns;
}

std::vector<ScoreRow> score_rows(const Backtest& backtest, const ExtraScores& extras) {
  std::vector<ScoreRow> rows;
  for (const Score& score : backtest.scores) {
    std::vector figures = {static_cast<double>(score.origins), score.mae, score.rmse, score.smape,
                           score.mase};
    figures.insert(figures.end(), score.coverage.begin(), score.coverage.end());
    for (const ExtraScore& extra : extras) figures.push_back(score.*extra.figure);
    rows.push_back({score.model, std::move(figures)});
  }
  return rows;
}

void MeanScores::add(std::span<const Backtest> backtests) {
  for (const Backtest& backtest : backtests) add_rows(score_rows(backtest, extras_));
}

void MeanScores::add_rows(std::span<const ScoreRow> rows) {
  for (std::size_t m = 0; m < rows.size(); ++m) {
    if (m == sums_.size()) {
      sums_.push_back({rows[m].model, std::vector<double>(rows[m].figures.size())});
      counts_.push_back(sums_.back().figures);
    }
    for (std::size_t f = 0; f < rows[m].figures.size(); ++f) {
      if (std::isnan(rows[m].figures[f])) continue;
      sums_[m].figures[f] += rows[m].figures[f];
      ++counts_[m][f];
    }
  }
}

std::vector<ScoreRow> MeanScores::rows() const {
  std::vector<ScoreRow> means = sums_;
  for (std::size_t m = 0; m < means.size(); ++m) {
    for (std::size_t f = 0; f < counts_[m].size(); ++f) means[m].figures[f] /= counts_[m][f];
  }
  return means;
}

std::vector<Cell> score_cells(std::string_view id, const ScoreRow& row) {
  std::vector<Cell> cells = {id, model_name(row.model)};
  cells.insert(cells.end(), row.figures.begin(), row.figures.end());
  return cells;
}

Columns tuning_columns() { return {"unique_id", "window", "mae-choose", "mae-check", "chosen"}; }

void write_tuning(const grid::TimedSeries& series, const Tuning& tuning, report::RowWriter& rows) {
  for (const WindowScore& score : tuning.scores) {
    rows.write({series.id, score.window, score.mae_choose, score.mae_check,
                score.window == tuning.chosen ? 1 : 0});
  }
}

}  // namespace emmsp::commands
