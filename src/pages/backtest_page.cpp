// The report of backtest.
#include <fmt/format.h>

#include <algorithm>

#include "core/wording.hpp"
#include "core/words.hpp"
#include "pages/phrases.hpp"
#include "pages/sections.hpp"
#include "pages/series_page.hpp"

namespace emmsp::pages {
namespace {

constexpr std::string_view baselines_in_words =
    "The baselines are simple forecasts: naive repeats the last value, seasonal-naive the last "
    "cycle, and classic what followed the most similar past window.";

std::string baseline_sentence(const BacktestOverview& score) {
  if (!std::isfinite(score.excess)) return "";
  if (std::abs(score.excess) < least_change)
    return fmt::format(" That is the same error as the best baseline, {}.", score.baseline);
  return fmt::format(" That is {} {} error than the best baseline, {}.", percent(score.excess),
                     score.excess > 0 ? "more" : "less", score.baseline);
}

std::string coverage_sentence(const BacktestResults& results, const BacktestOverview& score) {
  if (std::isnan(score.coverage)) return "";
  return fmt::format(" The {}% range held {} of the actual values.", results.levels[0],
                     percent(score.coverage / 100));
}

std::string backtest_sentences(const BacktestResults& results, std::size_t i) {
  const BacktestOverview& score = results.overviews[i];
  if (!std::isfinite(score.mae))
    return "No forecast could be scored, since the actual values are missing.";
  const grid::TimedSeries& source = results.series[i];
  const std::size_t horizon = results.details.at(i).breakdown.horizon;
  return fmt::format(
      "In {} on the past, a forecast for {} missed each {} by {}{} on average.{}{}",
      count_of(score.origins, "test"),
      spoken_length(source, source.values.size() - horizon, horizon),
      results.statistic ? lowercase(headline_name(*results.statistic)) : value_noun(source),
      amount(score.mae, results.unit), aside(percent(score.wape / 100)), baseline_sentence(score),
      coverage_sentence(results, score));
}

/// Without a `miss` in the series' units, the error is given as a share alone.
std::vector<report::Highlight> backtest_highlights(const BacktestResults& results,
                                                   const BacktestOverview& score,
                                                   const std::string& miss) {
  const std::string share = percent(score.wape / 100);
  std::vector<report::Highlight> figures{{"Mean error", miss.empty() ? share : miss,
                                          miss.empty()    ? "of the actual values"
                                          : share.empty() ? ""
                                                          : share + " of the actual values"},
                                         {"Against the best baseline", signed_percent(score.excess),
                                          fmt::format("error, against {}", score.baseline)},
                                         {"Bias", signed_percent(score.bias / 100),
                                          score.bias > 0   ? "forecasts ran high"
                                          : score.bias < 0 ? "forecasts ran low"
                                                           : ""}};
  if (!results.levels.empty()) {
    figures.push_back({fmt::format("Inside the {}% range", results.levels[0]),
                       percent(score.coverage / 100), "of the actual values"});
  }
  std::erase_if(figures, [](const report::Highlight& one) { return one.figure.empty(); });
  return figures;
}

void add_scores(const BacktestResults& results, const ScoreTable& scores, report::Page& page) {
  page.table(results.score_columns);
  for (const std::vector<report::Cell>& row : scores.rows) page.row(row);
  report::BarChart coverage{.title = "Coverage",
                            .caption = "An 80% range should hold about 80% of the actual values.",
                            .value = {.label = "Actual values inside the range (%)"},
                            .groups = scores.coverage};
  for (const double level : results.levels)
    coverage.categories.push_back(fmt::format("{}% range", level));
  if (!results.levels.empty()) page.add(coverage);
}

void add_latest(const BacktestResults& results, std::size_t i, report::Page& page) {
  if (!results.details.at(i).latest.empty()) page.add(forecasts_over_actuals(results, i));
}

void add_breakdown(const BacktestResults& results, std::size_t i, report::Page& page) {
  const BacktestDetail& detail = results.details.at(i);
  if (!detail.latest.empty()) page.add(error_by_step(detail, results.unit));
  if (!detail.breakdown.stretches.empty())
    page.add(error_over_time(results.series[i], detail, results.unit));
  add_scores(results, detail.scores, page);
}

SeriesPage::Texts score_names() {
  return {"Mean error", "Error in percent", "Bias", "Error against the best baseline"};
}

SeriesPage::Texts score_texts(const BacktestOverview& score) {
  return {amount(score.mae), percent(score.wape / 100), signed_percent(score.bias / 100),
          signed_percent(score.excess)};
}

using NamedScores = std::vector<std::pair<std::string, BacktestOverview>>;

/// A level has no mean error in the series' units, since its totals differ in size.
void add_score_lines(const BacktestResults& results, const NamedScores& lines, bool are_levels,
                     report::Page& page) {
  const auto line = [&](const std::string& name, SeriesPage::Texts texts,
                        const std::string& coverage) {
    if (are_levels) texts.erase(texts.begin());
    texts.insert(texts.begin(), name);
    if (!results.levels.empty()) texts.push_back(coverage);
    return texts;
  };
  page.table(
      line(are_levels ? "Level" : "Total", score_names(),
           fmt::format("Inside the {}% range", results.levels.empty() ? 0 : results.levels[0])),
      1);
  for (const auto& [name, score] : lines) {
    const SeriesPage::Texts texts = line(name, score_texts(score), percent(score.coverage / 100));
    page.row({texts.begin(), texts.end()});
  }
}

void add_hierarchy(const BacktestResults& results, report::Page& page) {
  constexpr std::size_t most_listed = 200, most_bytes = 400'000;
  if (results.hierarchy.empty()) return;
  NamedScores levels;
  for (const BacktestLevel& level : results.hierarchy) {
    levels.emplace_back(level.columns.empty()
                            ? "All series together"
                            : fmt::format("By {}", fmt::join(level.columns, " and ")),
                        level.pooled);
  }
  levels.emplace_back("Each series", results.pooled);
  page.heading("The levels of totals");
  add_score_lines(results, levels, true, page);
  for (std::size_t l = 0; l < results.hierarchy.size() && page.size() < most_bytes; ++l) {
    NamedScores totals = results.hierarchy[l].totals;
    std::ranges::stable_sort(totals, std::greater(),
                             [](const auto& total) { return total.second.mae; });
    totals.resize(std::min(totals.size(), most_listed));
    const bool is_cut = totals.size() < results.hierarchy[l].totals.size();
    page.begin_fold(levels[l].first +
                    (is_cut ? fmt::format(": the {} largest errors", most_listed) : ""));
    add_score_lines(results, totals, false, page);
    page.end_fold();
  }
}

SeriesPage::SeriesTable score_table(const BacktestResults& results, bool gives_warning) {
  SeriesPage::Texts columns = score_names();
  if (gives_warning) columns.insert(columns.begin(), "Why");
  const auto cells = [&results, gives_warning](std::size_t i) {
    const BacktestOverview& score = results.overviews[i];
    SeriesPage::Texts texts = score_texts(score);
    if (gives_warning) {
      texts.insert(texts.begin(), score.warning == BacktestOverview::Weakness::baseline_is_better
                                      ? fmt::format("{} did much better", score.baseline)
                                      : "Its ranges were far too narrow");
    }
    return texts;
  };
  return {columns, cells};
}

void add_only_backtest(const BacktestResults& results, SeriesPage& page) {
  const BacktestOverview& score = results.overviews[0];
  page.lead(backtest_sentences(results, 0));
  page.highlights(backtest_highlights(results, score, amount(score.mae, results.unit)));
  add_latest(results, 0, page);
  page.heading("Against the baselines");
  if (results.has_baselines) page.paragraph(baselines_in_words);
  add_breakdown(results, 0, page);
}

void add_many_backtests(const BacktestResults& results, SeriesPage& page) {
  const BacktestOverview& pooled = results.pooled;
  std::string lead =
      fmt::format("{} series were tested on their past.", count_text(results.largest.size()));
  if (std::isfinite(pooled.wape)) {
    lead += fmt::format(" The errors add up to {} of the actual values.{}",
                        percent(pooled.wape / 100), baseline_sentence(pooled));
  }
  if (!pooled.baseline.empty())
    lead +=
        fmt::format(" The forecasts beat every baseline on {} series.", count_text(results.wins));
  page.lead(lead + coverage_sentence(results, pooled));
  page.highlights(backtest_highlights(results, pooled, ""));
  add_hierarchy(results, page);
  page.heading("The largest series");
  page.list_largest(score_table(results, false));
  page.list_flagged(score_table(results, true), "the largest errors");
  page.heading("Series in detail");
  page.chart_each([&](std::size_t i) {
    page.paragraph(backtest_sentences(results, i));
    add_latest(results, i, page);
    page.begin_fold("Against the baselines");
    add_breakdown(results, i, page);
    page.end_fold();
  });
  page.heading("Means over the series");
  if (results.has_baselines) page.paragraph(baselines_in_words);
  add_scores(results, results.means, page);
  page.list_all(score_table(results, false));
}

}  // namespace

std::string draw(const BacktestResults& results) {
  SeriesPage page("Backtest", results);
  if (results.details.empty()) return page.finish();
  (results.series.size() == 1 ? add_only_backtest : add_many_backtests)(results, page);
  return page.finish();
}

}  // namespace emmsp::pages
