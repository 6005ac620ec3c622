// The report of forecast and matches.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/words.hpp"
#include "pages/phrases.hpp"
#include "pages/plan_tables.hpp"
#include "pages/sections.hpp"
#include "pages/series_page.hpp"

namespace emmsp::pages {
namespace {

void add_rows(const SeriesDetail& detail, report::Page& page) {
  constexpr std::size_t most_rows = 400;
  const Forecast& rows = detail.rows;
  if (rows.values.size() == 1) return;
  const bool are_steps = rows.stride == 1;
  const std::size_t count = std::min(rows.values.size(), most_rows);
  if (are_steps) page.begin_fold("The forecast as a table");
  std::vector<std::string> columns{are_steps ? "Time" : "From",
                                   are_steps ? "Forecast" : headline_name(detail.statistic),
                                   fmt::format("{}% range", detail.level)};
  if (!detail.actual.empty()) columns.emplace_back("Actual");
  page.table(columns, 1);
  for (std::size_t row = 0; row < count; ++row) {
    const double low = rows.intervals.front().lower[row];
    const double high = rows.intervals.front().upper[row];
    const std::size_t position = detail.source->timeline.row_index(rows.origin, row, rows.stride);
    const std::array texts{spoken_time(*detail.source, position),
                           amount(rows.values[row], "", high - low), range_text(low, high),
                           amount(detail.actual_rows[row], "", high - low)};
    page.row({texts.begin(), texts.begin() + std::ssize(columns)});
  }
  if (count < rows.values.size())
    page.paragraph(
        fmt::format("The table stops after {} rows. The command's output has them all.", count));
  if (are_steps) page.end_fold();
}

void add_explanation(const SeriesDetail& detail, std::string_view unit, SeriesPage& page) {
  page.paragraph(accuracy_sentences(detail, unit));
  if (!detail.causes.empty()) page.heading("What the forecast is made of");
  add_causes(detail, unit, page);
  page.heading(detail.windows.empty() ? "The past" : "Similar times in the past");
  add_windows(detail, unit, 2, page);
}

void add_only_series(const SeriesDetail& detail, std::string_view unit, SeriesPage& page) {
  page.lead(forecast_sentences(detail, "", unit));
  page.highlights(forecast_highlights(detail, unit));
  page.add(forecast_chart(detail, unit));
  add_rows(detail, page);
  add_explanation(detail, unit, page);
}

void add_background(const SeriesDetail& detail, std::string_view unit, report::Page& page) {
  page.begin_fold("What it is made of, and similar times in the past");
  page.paragraph(accuracy_sentences(detail, unit));
  add_causes(detail, unit, page);
  add_windows(detail, unit, 1, page);
  page.end_fold();
}

std::string warnings_sentence(const ForecastResults& results) {
  const std::size_t count = results.flagged.size();
  return fmt::format(
      "{} flagged{}.",
      count == 0 ? "No series is"
                 : fmt::format("{} series {}", count_text(count), count == 1 ? "is" : "are"),
      results.failed == 0
          ? ""
          : fmt::format(", and {} could not be forecast", count_text(results.failed)));
}

/// The user's unit is that of the products, and not of the series themselves.
std::string_view own_unit(const ForecastResults& results) {
  return results.multiplier.empty() ? results.unit : std::string_view();
}

report::LineChart plan_chart(const ForecastResults& results, const SeriesDetail& lead,
                             const PlanNode& node) {
  constexpr std::size_t most_scenarios = 5;
  report::LineChart chart = forecast_chart(lead, results.unit);
  const report::Line base = chart.lines.back();
  for (std::size_t number = 1; number < std::min(node.steps.cases.size(), most_scenarios + 1);
       ++number) {
    report::Line& line = chart.lines.emplace_back(base);
    line.name = results.plan.case_names[number];
    line.style = report::Line::Style::dashed;
    line.color = static_cast<int>(number) + 1;
    const auto coming = std::span(node.steps.cases[number]).last(lead.steps.values.size());
    std::ranges::transform(coming, line.y.begin() + 1, &plan::Estimate::point);
  }
  return chart;
}

/// The total of all, or the only series, with its rows and its scenarios.
void add_lead(const ForecastResults& results, const SeriesDetail& lead, const PlanNode& node,
              report::Page& page) {
  const std::size_t all = results.series.size();
  const std::string members =
      all == 1 ? ""
      : node.members == all
          ? fmt::format("all {} series", count_text(all))
          : fmt::format("{} of the {} series", count_text(node.members), count_text(all));
  const std::string products =
      results.multiplier.empty() ? "" : " Each value is multiplied by " + results.multiplier + '.';
  page.lead(forecast_sentences(lead, members, results.unit) + products +
            plan_sentences(results, node) + (all == 1 ? "" : ' ' + warnings_sentence(results)));
  std::vector<report::Highlight> figures = forecast_highlights(lead, results.unit);
  const std::vector<report::Highlight> of_plan = plan_highlights(results, node);
  figures.insert(figures.begin() + 1, of_plan.begin(), of_plan.end());
  page.highlights(figures);
  report::LineChart chart = plan_chart(results, lead, node);
  if (all > 1) {
    chart.title = "The total of " + members;
    chart.caption +=
        "The forecast is the sum of the series' forecasts. Its range allows for errors that "
        "cancel.";
  }
  if (results.adds_medians)
    chart.caption +=
        " Those forecasts are medians, which do not add up to the expected total; the option "
        "--totals gives means, which do.";
  if (node.members + results.failed < all)
    chart.caption += " Series with other times are left out, as is any that is itself a total.";
  page.add(chart);
  add_plan_rows(results, node, page);
  if (all > 1) add_parts(lead, results.unit, page);
  add_scenarios(results, node, page);
}

std::string warning_text(const ForecastResults& results, std::size_t i) {
  using Warning = SeriesOverview::Warning;
  const grid::TimedSeries& source = results.series[i];
  switch (results.overviews[i].warning) {
    case Warning::missed:
      return "The actual values were far off";
    case Warning::shifted:
      return "Its level has just shifted";
    case Warning::ended_early:
      return "No values after " + spoken_time(source, source.values.size() - 1);
    case Warning::stalled:
      return "Its last value is 0, which is unusual";
    case Warning::rises:
      return "A sharp rise is forecast";
    case Warning::falls:
      return "A sharp fall is forecast";
    case Warning::too_short:
      return "Too little history";
    case Warning::none:
      break;
  }
  return "";
}

/// The table of flagged series gives the warning, and leaves out the share.
SeriesPage::SeriesTable overview_table(const ForecastResults& results, bool gives_warning) {
  const bool has_actuals =
      std::any_of(results.overviews.begin(), results.overviews.end(),
                  [](const SeriesOverview& one) { return !std::isnan(one.headline.actual); });
  SeriesPage::Texts columns{"Forecast " + lowercase(headline_name(results.plan.statistic)),
                            fmt::format("{}% range", results.level),
                            results.earlier_is_year ? "Last year" : "Before", "Change"};
  if (gives_warning) columns.insert(columns.begin(), "Why");
  if (has_actuals) columns.emplace_back("Actual");
  if (results.has_shares && !gives_warning) columns.emplace_back("Share");
  const auto cells = [&results, gives_warning, has_actuals](std::size_t i) {
    const Headline& headline = results.overviews[i].headline;
    SeriesPage::Texts texts{amount(headline.value, "", headline),
                            range_text(headline.low, headline.high),
                            amount(headline.before, "", headline),
                            signed_percent(relative_change(headline.value, headline.before))};
    if (gives_warning) texts.insert(texts.begin(), warning_text(results, i));
    if (has_actuals) texts.push_back(amount(headline.actual, "", headline));
    texts.push_back(percent(results.overviews[i].share));
    return texts;
  };
  return {columns, cells};
}

SeriesPage::SeriesTable series_table(const ForecastResults& results) {
  if (!results.has_plan_options) return overview_table(results, false);
  const PlanColumns columns(results, results.plan.series);
  return {columns.names("Forecast " + lowercase(headline_name(results.plan.statistic))),
          [&results, columns](std::size_t i) {
            const PlanNode& node = results.plan.series[i];
            return columns.cells(node.whole, 0, node.earlier);
          }};
}

void add_closer_look(const ForecastResults& results, std::size_t i, SeriesPage& page) {
  const SeriesDetail& detail = results.details.at(i);
  const std::string why = warning_text(results, i), reason = why.empty() ? "" : why + ". ";
  if (!detail.steps.error.empty()) return page.paragraph(reason);
  page.paragraph(reason + (results.multiplier.empty()
                               ? forecast_sentences(detail, "", results.unit) +
                                     plan_sentences(results, results.plan.series[i])
                               : "These charts are not multiplied by " + results.multiplier + '.'));
  report::LineChart chart = forecast_chart(detail, own_unit(results));
  chart.height = 240;
  page.add(chart);
  add_background(detail, own_unit(results), page);
}

/// Leads with the total, then any subtotals, the largest series, and the flagged ones.
void add_many_series(const ForecastResults& results, SeriesPage& page) {
  if (results.lead && results.plan.top) {
    add_lead(results, *results.lead, *results.plan.top, page);
  } else {
    page.lead(fmt::format(
        "{} series were forecast. They have no total of all, since they differ in their "
        "times or in what they measure. {}",
        count_text(results.series.size() - results.failed), warnings_sentence(results)));
  }
  add_levels(results, page);
  page.heading(results.largest.size() > SeriesPage::most_listed ? "The largest series"
                                                                : "The series, the largest first");
  if (!results.earlier_is_year)
    page.paragraph(
        "\"Before\" is the latest period of the same length at the same point in the season.");
  page.list_largest(series_table(results));
  page.list_flagged(overview_table(results, true), "the largest amounts");
  page.heading("Series in detail");
  page.chart_each([&](std::size_t i) { add_closer_look(results, i, page); });
  page.list_all(series_table(results));
}

}  // namespace

std::string draw(const ForecastResults& results) {
  SeriesPage page("Forecast", results);
  if (results.details.empty()) return page.finish();
  if (results.series.size() > 1) {
    add_many_series(results, page);
  } else if (results.lead) {
    add_lead(results, *results.lead, results.plan.series.front(), page);
    add_explanation(results.details.at(0), own_unit(results), page);
  } else {
    add_only_series(results.details.at(0), results.unit, page);
  }
  return page.finish();
}

}  // namespace emmsp::pages
