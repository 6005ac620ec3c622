// A backtest's scores as rows, for its table, its page and a batch's merge.
#pragma once

#include <span>
#include <vector>

#include "commands/rows.hpp"
#include "commands/settings.hpp"

namespace emmsp::commands {

/// A model's scores on one series, or their means over several.
struct ScoreRow {
  Model model = Model::automatic;
  std::vector<double> figures;  ///< One for each column after `model`.
};

OutputColumns score_columns(std::span<const double> levels, const ExtraScores& extras);
std::vector<ScoreRow> score_rows(const Backtest& backtest, const ExtraScores& extras);
void write_scores(SeriesLabel series, std::span<const ScoreRow> scores, RowBuilder& row);

/// For each model, the mean of each figure over the series that have it.
class MeanScores {
 public:
  /// Adds one series' rows, made with the same options as any before.
  void add(std::span<const ScoreRow> rows);
  [[nodiscard]] std::vector<ScoreRow> rows() const;

 private:
  std::vector<ScoreRow> sums_;
  std::vector<std::vector<double>> counts_;
};

}  // namespace emmsp::commands
