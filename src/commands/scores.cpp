#include "commands/scores.hpp"

#include <fmt/core.h>

#include <cmath>

#include "emmsp/emmsp.hpp"

namespace emmsp::commands {

OutputColumns score_columns(std::span<const double> levels, const ExtraScores& extras) {
  OutputColumns columns{{"unique_id", OutputColumn::Type::id}, {"model", OutputColumn::Type::text}};
  for (const char* name : {"origins", "mae", "rmse", "smape", "mase"}) columns.push_back({name});
  for (const double level : levels) columns.push_back({fmt::format("cover-{}", level)});
  for (const ExtraScore& extra : extras) columns.push_back({std::string(extra.name)});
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

void write_scores(SeriesLabel series, std::span<const ScoreRow> scores, RowBuilder& row) {
  for (const ScoreRow& score : scores) {
    row.id(series).text(model_name(score.model));
    for (const double figure : score.figures) row.real(figure);
    row.end();
  }
}

void MeanScores::add(std::span<const ScoreRow> rows) {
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

}  // namespace emmsp::commands
