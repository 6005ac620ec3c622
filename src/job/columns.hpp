// The columns of each output, and the rows under them. Users' scripts rely on both.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "emmsp/results.hpp"
#include "io/read.hpp"
#include "report/rows.hpp"

namespace emmsp::job {

using Columns = std::vector<std::string>;

Columns forecast_columns(std::span<const double> levels);
void write_forecast(const io::Series& series, const Forecast& forecast, report::RowWriter& rows);

Columns prediction_columns(std::span<const double> levels);
void write_prediction(const io::Series& series, const Prediction& prediction,
                      report::RowWriter& rows);

Columns match_columns();
void write_matches(const io::Series& series, const Matches& matches, report::RowWriter& rows);

/// A model's scores on one series, or their means over several.
struct ScoreRow {
  Model model = Model::automatic;
  std::vector<double> figures;  ///< One for each column after `model`.
};

Columns score_columns(std::span<const double> levels);
std::vector<ScoreRow> score_rows(const Backtest& backtest);
/// For each model, the mean of each figure over the series that have it.
std::vector<ScoreRow> mean_score_rows(std::span<const Backtest> backtests);
std::vector<report::Cell> score_cells(std::string_view id, const ScoreRow& row);

Columns tuning_columns();
void write_tuning(const io::Series& series, const Tuning& tuning, report::RowWriter& rows);

}  // namespace emmsp::job
