// The columns of each output, and the rows under them. Users' scripts rely on both.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "commands/settings.hpp"
#include "emmsp/results.hpp"
#include "io/read.hpp"
#include "report/rows.hpp"

namespace emmsp::commands {

using Columns = std::vector<std::string>;

Columns forecast_columns(const Options& options);
void write_forecast(const grid::TimedSeries& series, const Forecast& forecast,
                    report::RowWriter& rows);

/// Writes the steps [begin, end) of the flat arrays. `series` are those that were forecast.
void write_steps(std::span<const grid::TimedSeries> series, const PanelForecast& forecasts,
                 std::size_t begin, std::size_t end, report::RowWriter& rows);

Columns prediction_columns(const Options& options);
void write_prediction(const grid::TimedSeries& series, const Prediction& prediction,
                      report::RowWriter& rows);

Columns match_columns();
void write_matches(const grid::TimedSeries& series, const Matches& matches,
                   report::RowWriter& rows);

Columns explanation_columns();
std::string_view kind_name(Cause::Kind kind);
void write_explanation(const grid::TimedSeries& series, const Explanation& explanation,
                       report::RowWriter& rows);

/// A model's scores on one series, or their means over several.
struct ScoreRow {
  Model model = Model::automatic;
  std::vector<double> figures;  ///< One for each column after `model`.
};

Columns score_columns(std::span<const double> levels, const ExtraScores& extras);
std::vector<ScoreRow> score_rows(const Backtest& backtest, const ExtraScores& extras);
std::vector<report::Cell> score_cells(std::string_view id, const ScoreRow& row);

/// For each model, the mean of each figure over the series that have it.
class MeanScores {
 public:
  explicit MeanScores(const ExtraScores& extras) : extras_(extras) {}

  /// Adds backtests made with the same options as any before.
  void add(std::span<const Backtest> backtests);
  /// The same for one backtest, from its `score_rows`.
  void add_rows(std::span<const ScoreRow> rows);
  [[nodiscard]] std::vector<ScoreRow> rows() const;

 private:
  const ExtraScores& extras_;
  std::vector<ScoreRow> sums_;
  std::vector<std::vector<double>> counts_;
};

Columns tuning_columns();
void write_tuning(const grid::TimedSeries& series, const Tuning& tuning, report::RowWriter& rows);

}  // namespace emmsp::commands
