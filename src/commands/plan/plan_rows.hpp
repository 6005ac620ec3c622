// The columns and rows of a plan, for a series or a total alike.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/plan/budget.hpp"
#include "commands/rows.hpp"
#include "plan/estimates.hpp"

namespace emmsp::commands {

/// `unique_id`, `ds`, with `are_predictions` the cutoff and the actual value, and the forecast's
/// own.
OutputColumns forecast_columns(const Settings& settings, bool are_predictions = false);

class PlanRows {
 public:
  explicit PlanRows(const Settings& settings);

  /// Whether a budget's amounts add up over time.
  [[nodiscard]] bool has_timed_budget() const {
    return (above_ && above_->has_times()) || (below_ && below_->has_times());
  }

  /// Fills in what the rows' chances are taken against.
  void add_thresholds(std::span<const std::string> key, std::optional<plan::Statistic> statistic,
                      plan::RowEstimates& row_set) const;

  /// Every case's rows, or in a backtest the first's. A run of which nothing is known has none.
  void write(SeriesLabel label, const plan::StepAxis& axis, const plan::RowEstimates& row_set,
             RowBuilder& row) const;

 private:
  void write_figures(const plan::Estimate& estimate, RowBuilder& row) const;

  const Settings& settings_;
  std::vector<double> probabilities_;  ///< Of the bounds and quantiles.
  std::size_t parts_;
  std::vector<std::string> case_names_;
  std::optional<calendar::Timeline> periods_;
  std::optional<Budget> above_;
  std::optional<Budget> below_;
};

}  // namespace emmsp::commands
