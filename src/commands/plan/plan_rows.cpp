#include "commands/plan/plan_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "commands/horizon.hpp"
#include "commands/plan/scenarios.hpp"
#include "commands/plan/series_steps.hpp"

namespace emmsp::commands {

OutputColumns forecast_columns(const Settings& settings, bool are_predictions) {
  using Type = OutputColumn::Type;
  OutputColumns columns{{"unique_id", Type::id}, {"ds", Type::time}};
  if (are_predictions) columns.insert(columns.end(), {{"cutoff", Type::time}, {"y"}});
  columns.push_back({"emmsp"});
  for (const double level : settings.options.levels) {
    columns.push_back({fmt::format("emmsp-lo-{}", level)});
    columns.push_back({fmt::format("emmsp-hi-{}", level)});
  }
  for (const double quantile : settings.options.quantiles)
    columns.push_back({fmt::format("emmsp-q-{}", quantile)});
  if (settings.options.parts) columns.push_back({"part-base"});
  for (const std::string& part : part_names(settings)) columns.push_back({"part-" + part});
  if (settings.plan.above) columns.push_back({"p-above"});
  if (settings.plan.below) columns.push_back({"p-below"});
  if (!settings.plan.period.empty()) columns.push_back({"to-date"});
  if (!settings.plan.scenarios.empty()) columns.push_back({"scenario", Type::text});
  return columns;
}

PlanRows::PlanRows(const Settings& settings)
    : settings_(settings), parts_(part_names(settings).size()), case_names_(case_names(settings)) {
  for (const double level : settings.options.levels)
    probabilities_.insert(probabilities_.end(), {0.5 - level / 200, 0.5 + level / 200});
  for (const double percent : settings.options.quantiles) probabilities_.push_back(percent / 100);
  if (const auto grid = summary_periods(settings)) periods_.emplace(*grid);
  if (settings.plan.above) above_.emplace(*settings.plan.above, settings);
  if (settings.plan.below) below_.emplace(*settings.plan.below, settings);
}

void PlanRows::add_thresholds(std::span<const std::string> key,
                              std::optional<plan::Statistic> statistic,
                              plan::RowEstimates& row_set) const {
  if (above_) row_set.above = above_->amounts(key, row_set.runs, statistic);
  if (below_) row_set.below = below_->amounts(key, row_set.runs, statistic);
}

void PlanRows::write_figures(const plan::Estimate& estimate, RowBuilder& row) const {
  row.real(estimate.point);
  for (std::size_t column = 0; column < probabilities_.size(); ++column)
    row.real(estimate.bound(column, probabilities_[column]));
  if (parts_ == 0) return;
  const std::vector<double>& parts = estimate.parts;
  row.real(estimate.point - std::accumulate(parts.begin(), parts.end(), 0.0));
  for (std::size_t p = 0; p < parts_; ++p) row.real(p < parts.size() ? parts[p] : 0);
}

void PlanRows::write(SeriesLabel label, const plan::StepAxis& axis,
                     const plan::RowEstimates& row_set, RowBuilder& row) const {
  for (std::size_t number = 0; number < std::min(row_set.cases.size(), case_names_.size());
       ++number) {
    for (std::size_t r = 0; r < row_set.runs.size(); ++r) {
      const plan::Run& run = row_set.runs[r];
      const plan::Estimate& estimate = row_set.cases[number][r];
      if (std::isnan(estimate.point)) continue;
      row.id(label);
      if (periods_) {
        row.time(*periods_, periods_->grid().index_of(run.start));
      } else {
        row.time(axis.timeline(),
                 std::max<std::int64_t>(axis.origin() + std::llround(run.from), 0));
      }
      if (settings_.is_backtest) row.time(axis.timeline(), axis.origin() - 1).real(estimate.actual);
      write_figures(estimate, row);
      if (above_) row.real(estimate.distribution.chance_above(row_set.above[r]));
      if (below_) row.real(estimate.distribution.chance_below(row_set.below[r]));
      if (periods_) row.real(estimate.to_date);
      if (case_names_.size() > 1) row.text(case_names_[number]);
      row.end();
    }
  }
}

}  // namespace emmsp::commands
