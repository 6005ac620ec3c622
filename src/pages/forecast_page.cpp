// The report of forecast and matches.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/words.hpp"
#include "pages/phrases.hpp"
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

void add_only_series(const SeriesDetail& detail, std::string_view unit, SeriesPage& page) {
  page.lead(forecast_sentences(detail, "", unit));
  page.highlights(forecast_highlights(detail, unit));
  page.add(forecast_chart(detail, unit));
  add_rows(detail, page);
  page.paragraph(accuracy_sentences(detail, unit));
  if (!detail.causes.empty()) page.heading("What the forecast is made of");
  add_causes(detail, unit, page);
  page.heading(detail.windows.empty() ? "The past" : "Similar times in the past");
  add_windows(detail, unit, 2, page);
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
      "Of the {}series, {}{}.",
      results.skipped > 0 ? count_text(results.surveyed) + " largest " : "",
      count == 0 ? "none stands out"
                 : fmt::format("{} {} a look", count_text(count), count == 1 ? "needs" : "need"),
      results.failed == 0
          ? ""
          : fmt::format(", and {} could not be forecast", count_text(results.failed)));
}

void add_total(const ForecastResults& results, const TotalDetail& total, report::Page& page) {
  const std::size_t all = results.series.size();
  const std::string members =
      total.members == all
          ? fmt::format("all {} series", count_text(all))
          : fmt::format("{} of the {} series", count_text(total.members), count_text(all));
  page.lead(forecast_sentences(total, members, results.unit) + ' ' + warnings_sentence(results));
  page.highlights(forecast_highlights(total, results.unit));
  report::LineChart chart = forecast_chart(total, results.unit);
  chart.title = "The total of " + members;
  chart.caption = fmt::format(
      "The total is forecast as a series of its own{}, since the series' ranges do not add up.",
      total.omits_factors ? " and without the factors" : "");
  if (!std::isnan(total.sum_of_members)) {
    chart.caption += fmt::format(" Their own forecasts add up to {}.",
                                 amount(total.sum_of_members, results.unit, total.headline));
  }
  if (total.members + results.failed < all)
    chart.caption += " Series with other times are left out.";
  page.add(chart);
  add_rows(total, page);
  add_background(total, results.unit, page);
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
      return "Stood at 0, which is unusual";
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
  const SeriesDetail& any = results.details.begin()->second;
  const bool has_actuals =
      std::any_of(results.overviews.begin(), results.overviews.end(),
                  [](const SeriesOverview& one) { return !std::isnan(one.headline.actual); });
  SeriesPage::Texts columns{"Forecast " + lowercase(headline_name(any.statistic)),
                            fmt::format("{}% range", any.level), "Before", "Change"};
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

/// Leads with the total, then the largest series, then the flagged ones.
void add_many_series(const ForecastResults& results, SeriesPage& page) {
  if (results.total) {
    add_total(results, *results.total, page);
  } else {
    page.lead(fmt::format(
        "{} series were forecast. They have no total, since they differ in their "
        "times or in what they measure. {}",
        count_text(results.series.size() - results.failed), warnings_sentence(results)));
  }
  page.heading(results.largest.size() > SeriesPage::most_listed ? "The largest series"
                                                                : "The series, the largest first");
  page.paragraph(
      "Each is compared with its latest stretch of the same length and place in its cycle.");
  page.list_largest(overview_table(results, false));
  page.list_flagged(overview_table(results, true), "the most at stake");
  page.heading("A closer look");
  page.chart_each([&](std::size_t i) {
    const SeriesDetail& detail = results.details.at(i);
    const std::string why = warning_text(results, i);
    page.paragraph((why.empty() ? "" : why + ". ") + forecast_sentences(detail, "", results.unit));
    report::LineChart chart = forecast_chart(detail, results.unit);
    chart.height = 240;
    page.add(chart);
    add_background(detail, results.unit, page);
  });
  page.list_all(overview_table(results, false));
  if (results.skipped == 0) return;
  page.paragraph(
      fmt::format("The {} smallest series were not forecast for this page, so it lacks the "
                  "model's notes and failures for them.",
                  count_text(results.skipped)));
}

}  // namespace

std::string draw(const ForecastResults& results) {
  SeriesPage page("Forecast", results);
  if (results.details.empty()) return page.finish();
  if (results.series.size() == 1) {
    add_only_series(results.details.at(0), results.unit, page);
  } else {
    add_many_series(results, page);
  }
  return page.finish();
}

}  // namespace emmsp::pages
