// A plan in sentences and tables: its rows and levels against the past, the budget and the
// scenarios.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "pages/pages.hpp"

namespace emmsp::pages {

/// The columns that some of a table's lines have a figure for.
class PlanColumns {
 public:
  /// For lines that are whole nodes.
  PlanColumns(const ForecastResults& results, std::span<const PlanNode> nodes);
  /// For the rows of one.
  PlanColumns(const ForecastResults& results, const PlanNode& node);

  [[nodiscard]] std::vector<std::string> names(const std::string& of_forecast) const;
  [[nodiscard]] std::vector<std::string> cells(const plan::RowEstimates& row_set, std::size_t run,
                                               double earlier) const;

 private:
  void look_at(const plan::RowEstimates& row_set, std::span<const double> earlier);

  const ForecastResults& results_;
  bool has_to_date_ = false;
  bool has_earlier_ = false;
  bool has_actual_ = false;
  bool has_above_ = false;
  bool has_below_ = false;
};

/// What has happened so far, the chances, and what each scenario changes. Each sentence has a space
/// before it.
std::string plan_sentences(const ForecastResults& results, const PlanNode& node);

std::vector<report::Highlight> plan_highlights(const ForecastResults& results,
                                               const PlanNode& node);

/// The leading node's rows, as the command writes them.
void add_plan_rows(const ForecastResults& results, const PlanNode& node, report::Page& page);

/// The scenarios side by side.
void add_scenarios(const ForecastResults& results, const PlanNode& node, report::Page& page);

/// A table for each level of subtotals, from the top down.
void add_levels(const ForecastResults& results, report::Page& page);

}  // namespace emmsp::pages
