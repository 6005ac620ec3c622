#include "pages/plan_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/words.hpp"
#include "pages/phrases.hpp"
#include "pages/sections.hpp"
#include "report/text.hpp"

namespace emmsp::pages {
namespace {

bool has_number(std::span<const double> values) {
  return std::ranges::any_of(values, [](double value) { return !std::isnan(value); });
}

std::pair<double, double> range_of(const plan::Estimate& estimate, double level) {
  return {estimate.bound(0, 0.5 - level / 200), estimate.bound(1, 0.5 + level / 200)};
}

/// With the digits that the estimate's range calls for.
std::string amount_beside(double value, const plan::Estimate& estimate, double level,
                          std::string_view unit = "") {
  const auto [low, high] = range_of(estimate, level);
  return amount(value, unit, high - low);
}

/// A forecast is never as sure as 0% or 100% would say.
std::string chance_text(double chance) {
  if (std::isnan(chance)) return "";
  if (chance > 0 && chance < 0.01) return "under 1%";
  return chance < 1 && chance > 0.99 ? "over 99%" : fmt::format("{:.0f}%", 100 * chance);
}

std::string change_text(double now, double before, std::string_view unit) {
  const double change = relative_change(now, before);
  return std::isfinite(change) ? signed_percent(change) : signed_amount(now - before, unit);
}

/// Calls `visit(words, threshold, chance)` for --above and --below, where a node has them.
void for_each_chance(const plan::RowEstimates& whole, std::size_t number, const auto& visit) {
  const plan::Distribution& forecast = whole.cases[number].front().distribution;
  if (has_number(whole.above))
    visit("above", whole.above[0], forecast.chance_above(whole.above[0]));
  if (has_number(whole.below))
    visit("below", whole.below[0], forecast.chance_below(whole.below[0]));
}

bool has_to_date(const ForecastResults& results, const PlanNode& node) {
  const double so_far = node.whole.cases.front().front().to_date;
  return results.period && std::isfinite(so_far) && so_far != 0;
}

void add_line(const std::string& name, std::vector<std::string> cells, report::Page& page) {
  cells.insert(cells.begin(), name);
  page.row({cells.begin(), cells.end()});
}

void start_table(const std::string& name, std::vector<std::string> columns, report::Page& page) {
  columns.insert(columns.begin(), name);
  page.table(columns, 1);
}

void add_level(const ForecastResults& results, std::span<const PlanNode> nodes,
               report::Page& page) {
  constexpr std::size_t most_shown = 15, most_folded = 200;
  std::vector<const PlanNode*> order;
  for (const PlanNode& node : nodes) order.push_back(&node);
  std::ranges::stable_sort(order, std::greater(), [](const PlanNode* node) {
    return std::abs(node->whole.cases.front().front().point);
  });
  page.heading(fmt::format("By {}", fmt::join(nodes.front().level, " and ")));
  const PlanColumns columns(results, nodes);
  const std::size_t count = std::min(order.size(), most_folded);
  for (std::size_t n = 0; n < count; ++n) {
    if (n == most_shown)
      page.begin_fold(fmt::format("The next {} of {}", count - n, count_text(order.size())));
    if (n == 0 || n == most_shown)
      start_table("Total",
                  columns.names("Forecast " + lowercase(headline_name(results.plan.statistic))),
                  page);
    add_line(order[n]->id, columns.cells(order[n]->whole, 0, order[n]->earlier), page);
  }
  if (count > most_shown) page.end_fold();
}

}  // namespace

PlanColumns::PlanColumns(const ForecastResults& results, std::span<const PlanNode> nodes)
    : results_(results) {
  for (const PlanNode& node : nodes) look_at(node.whole, {&node.earlier, 1});
}

PlanColumns::PlanColumns(const ForecastResults& results, const PlanNode& node) : results_(results) {
  look_at(node.rows, node.earlier_rows);
}

void PlanColumns::look_at(const plan::RowEstimates& row_set, std::span<const double> earlier) {
  if (row_set.cases.empty()) return;
  has_earlier_ = has_earlier_ || has_number(earlier);
  has_above_ = has_above_ || has_number(row_set.above);
  has_below_ = has_below_ || has_number(row_set.below);
  for (std::size_t r = 0; r < row_set.runs.size(); ++r) {
    const plan::Estimate& row = row_set.cases.front()[r];
    if (row_set.runs[r].is_past()) continue;
    has_to_date_ = has_to_date_ || (results_.period && std::abs(row.to_date) > 0);
    has_actual_ = has_actual_ || !std::isnan(row.actual);
  }
}

std::vector<std::string> PlanColumns::names(const std::string& of_forecast) const {
  std::vector<std::string> names{of_forecast, fmt::format("{}% range", results_.level)};
  if (has_to_date_) names.insert(names.begin(), "So far");
  if (has_earlier_)
    names.insert(names.end(), {results_.earlier_is_year ? "Last year" : "Before", "Change"});
  if (has_above_) names.insert(names.end(), {"Budget", "Chance above"});
  if (has_below_) names.insert(names.end(), {"Limit", "Chance below"});
  if (has_actual_) names.emplace_back("Actual");
  for (const std::string& name : std::span(results_.plan.case_names).subspan(1))
    names.push_back(report::shorten(name, 30));
  return names;
}

std::vector<std::string> PlanColumns::cells(const plan::RowEstimates& row_set, std::size_t run,
                                            double earlier) const {
  const plan::Estimate& base = row_set.cases.front()[run];
  const auto figure = [&](double value) { return amount_beside(value, base, results_.level); };
  const auto [low, high] = range_of(base, results_.level);
  const bool is_past = row_set.runs[run].is_past();
  std::vector<std::string> cells{figure(base.point), is_past ? "actual" : range_text(low, high)};
  if (has_to_date_) cells.insert(cells.begin(), figure(base.to_date));
  if (has_earlier_)
    cells.insert(cells.end(),
                 {figure(earlier), signed_percent(relative_change(base.point, earlier))});
  const double above = row_set.above.empty() ? NAN : row_set.above[run];
  const double below = row_set.below.empty() ? NAN : row_set.below[run];
  if (has_above_)
    cells.insert(cells.end(), {figure(above), chance_text(base.distribution.chance_above(above))});
  if (has_below_)
    cells.insert(cells.end(), {figure(below), chance_text(base.distribution.chance_below(below))});
  if (has_actual_) cells.push_back(figure(base.actual));
  for (const plan::Estimates& scenario : std::span(row_set.cases).subspan(1))
    cells.push_back(figure(scenario[run].point) +
                    (is_past ? "" : aside(change_text(scenario[run].point, base.point, ""))));
  return cells;
}

std::string plan_sentences(const ForecastResults& results, const PlanNode& node) {
  const plan::Estimate& base = node.whole.cases.front().front();
  const auto figure = [&](double value) {
    return amount_beside(value, base, results.level, results.unit);
  };
  std::string text;
  if (has_to_date(results, node))
    text += fmt::format(" The {} so far is {}.", lowercase(headline_name(results.plan.statistic)),
                        figure(base.to_date));
  for_each_chance(node.whole, 0, [&](const char* side, double threshold, double chance) {
    text += fmt::format(" The chance of ending {} {} is {}.", side, figure(threshold),
                        chance_text(chance));
  });
  for (std::size_t number = 1; number < node.whole.cases.size(); ++number) {
    const double point = node.whole.cases[number].front().point;
    text += fmt::format(" In the scenario {}, the forecast is {}{}.",
                        report::shorten(results.plan.case_names[number], 60), figure(point),
                        aside(change_text(point, base.point, results.unit)));
  }
  return text;
}

std::vector<report::Highlight> plan_highlights(const ForecastResults& results,
                                               const PlanNode& node) {
  const plan::Estimate& base = node.whole.cases.front().front();
  const auto figure = [&](double value) {
    return amount_beside(value, base, results.level, results.unit);
  };
  std::vector<report::Highlight> figures;
  if (has_to_date(results, node)) figures.push_back({"So far", figure(base.to_date)});
  for_each_chance(node.whole, 0, [&](std::string_view side, double threshold, double chance) {
    figures.push_back(
        {fmt::format("Chance {}", side), chance_text(chance),
         fmt::format("{} {}", side == "above" ? "budget" : "limit", figure(threshold))});
  });
  for (std::size_t number = 1; number < node.whole.cases.size(); ++number) {
    const double point = node.whole.cases[number].front().point;
    figures.push_back({"Scenario " + results.plan.case_names[number], figure(point),
                       change_text(point, base.point, results.unit)});
  }
  return figures;
}

void add_plan_rows(const ForecastResults& results, const PlanNode& node, report::Page& page) {
  const plan::RowEstimates& rows = node.rows;
  if (rows.runs.size() == 1 || !results.lead) return;
  const SeriesDetail& lead = *results.lead;
  const std::size_t count = std::min(rows.runs.size(), most_plan_rows);
  if (!results.has_summary) page.begin_fold("The forecast as a table");
  const PlanColumns columns(results, node);
  start_table(
      results.period        ? "Period"
      : results.has_summary ? "From"
                            : "Time",
      columns.names(results.has_summary ? headline_name(results.plan.statistic) : "Forecast"),
      page);
  for (std::size_t r = 0; r < count; ++r) {
    const plan::Run& run = rows.runs[r];
    if (std::isnan(rows.cases.front()[r].point)) continue;
    const std::int64_t position =
        static_cast<std::int64_t>(lead.steps.origin) + std::llround(run.from);
    add_line(results.period
                 ? spoken_date(run.start, *results.period) + (run.is_cut_short ? ", in part" : "")
                 : spoken_time(*lead.source, position),
             columns.cells(rows, r, r < node.earlier_rows.size() ? node.earlier_rows[r] : NAN),
             page);
  }
  if (count < rows.runs.size())
    page.paragraph(
        fmt::format("The table stops after {} rows. The command's output has them all.", count));
  if (!results.has_summary) page.end_fold();
}

void add_scenarios(const ForecastResults& results, const PlanNode& node, report::Page& page) {
  const std::vector<plan::Estimates>& cases = node.whole.cases;
  if (cases.size() < 2) return;
  page.heading("The scenarios");
  std::vector<std::string> columns{"Forecast " + lowercase(headline_name(results.plan.statistic)),
                                   fmt::format("{}% range", results.level), "Against the base"};
  for_each_chance(node.whole, 0, [&](const char* side, double, double) {
    columns.push_back(fmt::format("Chance {}", side));
  });
  start_table("Scenario", columns, page);
  for (std::size_t number = 0; number < cases.size(); ++number) {
    const plan::Estimate &one = cases[number].front(), &base = cases.front().front();
    const auto [low, high] = range_of(one, results.level);
    std::vector<std::string> cells{
        amount_beside(one.point, base, results.level), range_text(low, high),
        number == 0 ? ""
                    : signed_amount(one.point - base.point, "") +
                          aside(signed_percent(relative_change(one.point, base.point)))};
    for_each_chance(node.whole, number, [&](const char*, double, double chance) {
      cells.push_back(chance_text(chance));
    });
    add_line(results.plan.case_names[number], std::move(cells), page);
  }
}

void add_levels(const ForecastResults& results, report::Page& page) {
  constexpr std::size_t most_bytes = 700'000;
  for (std::span<const PlanNode> rest = results.plan.subtotals;
       !rest.empty() && page.size() < most_bytes;) {
    const auto end = std::ranges::find_if(
        rest, [&](const PlanNode& node) { return node.level != rest.front().level; });
    add_level(results, {rest.begin(), end}, page);
    rest = {end, rest.end()};
  }
}

}  // namespace emmsp::pages
