// The part of PlanForecast that works out and keeps what only a page shows.
#include <algorithm>
#include <utility>

#include "commands/plan/plan_forecast.hpp"

namespace emmsp::commands {
namespace {

/// How far back a page looks for a stretch to compare with: a year for a plan that has one, and
/// otherwise the fewest whole cycles. 0 stands for a calendar year.
std::int64_t steps_to_earlier(const plan::StepAxis& axis, const plan::Run& whole,
                              std::span<const int> periods, const Settings& settings) {
  if (!settings.plan.period.empty()) return 0;
  const auto steps = static_cast<std::int64_t>(whole.to);
  const int year = plan::steps_in_year(axis.timeline());
  if (settings.has_plan() && steps <= year && year <= axis.origin()) return year;
  std::int64_t cycle = 1;
  for (const int period : periods) cycle = period <= axis.origin() ? period : cycle;
  return (steps + cycle - 1) / cycle * cycle;
}

}  // namespace

void PlanForecast::add_page_views(const plan::StepAxis& axis, int steps,
                                  std::span<const int> periods, std::vector<View>& views) const {
  const plan::Run whole = plan::whole_of(views[of_rows].runs);
  const std::int64_t back = steps_to_earlier(axis, whole, periods, settings_);
  std::vector<plan::Run> earlier;
  // Only a table of a few rows has a column for their past.
  if (settings_.has_plan() && views[of_rows].runs.size() <= pages::most_plan_rows) {
    for (const plan::Run& run : views[of_rows].runs)
      earlier.push_back(plan::earlier_run(axis, run, back));
  }
  earlier.push_back(plan::earlier_run(axis, whole, back));
  const auto charted = static_cast<std::int64_t>(
      pages::points_charted(steps, periods.empty() ? 0 : periods.front()));
  views.push_back({{whole}, whole_statistic_});
  views.push_back({earlier, whole_statistic_});
  views.push_back({plan::step_runs(axis, -std::min(charted, axis.origin()), steps), {}});
}

void PlanForecast::make_whole_of_rows(std::size_t number,
                                      std::vector<plan::RowEstimates>& row_sets) const {
  const plan::RowEstimates& rows = row_sets[of_rows];
  plan::Estimate& whole = row_sets[of_whole].cases[number].front();
  const plan::Estimate* last = nullptr;
  double count = 0, sum = 0, steps = 0;
  for (std::size_t r = 0; r < rows.runs.size(); ++r) {
    const plan::Estimate& row = rows.cases[number][r];
    if (rows.runs[r].is_past() || std::isnan(row.point)) continue;
    const double weight =
        whole_statistic_ == plan::Statistic::mean ? rows.runs[r].to - rows.runs[r].from : 1;
    count += 1, sum += weight * row.point, steps += weight;
    last = &row;
  }
  if (count == 1) whole = *last;
  if (count > 1 && !plan::is_extreme(whole_statistic_))
    whole.point = whole_statistic_ == plan::Statistic::mean ? sum / steps : sum;
}

pages::PlanNode PlanForecast::node_of(std::string id, std::vector<plan::RowEstimates> row_sets,
                                      bool keeps_rows) const {
  pages::PlanNode node{std::move(id)};
  if (row_sets.empty()) return node;
  node.whole = std::move(row_sets[of_whole]);
  node.earlier = row_sets[of_earlier].cases.front().back().point;
  node.steps_to_earlier =
      std::llround(node.whole.runs.front().from - row_sets[of_earlier].runs.back().from);
  // One amount for each of many rows says nothing of their sum.
  if (!writer_.has_timed_budget() &&
      std::ranges::count(row_sets[of_rows].runs, false, &plan::Run::is_past) > 1)
    node.whole.above = node.whole.below = {};
  if (!keeps_rows) return node;
  node.rows = std::move(row_sets[of_rows]);
  node.steps = std::move(row_sets[of_steps]);
  for (const plan::Estimate& row : row_sets[of_earlier].cases.front())
    node.earlier_rows.push_back(row.point);
  node.earlier_rows.pop_back();
  return node;
}

void PlanForecast::keep_totals(const plan::TotalSums& sums) {
  const auto& totals = survey_->hierarchy.totals();
  // Different value columns have no common total.
  const auto top = survey_->summable < survey_->key_names.size()
                       ? totals.end()
                       : std::ranges::max_element(totals, {}, &plan::Hierarchy::Total::members);
  for (std::size_t t = 0; t < totals.size(); ++t) {
    if (sums.members_of(t) == 0) continue;
    const bool is_top = std::cmp_equal(t, top - totals.begin());
    pages::PlanNode node = node_of(totals[t].id, total_of(totals[t], sums.of(t)), is_top);
    node.members = sums.members_of(t);
    node.level = survey_->level_of(totals[t]);
    (is_top ? page_->top.emplace() : page_->subtotals.emplace_back()) = std::move(node);
  }
}

}  // namespace emmsp::commands
