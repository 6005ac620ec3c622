// The report of backtest.
#include <fmt/core.h>

#include <algorithm>

#include "commands/columns.hpp"
#include "commands/pages.hpp"
#include "commands/pages/backtest_charts.hpp"
#include "commands/pages/phrases.hpp"
#include "commands/pages/sections.hpp"
#include "commands/pages/series_page.hpp"
#include "commands/pages/values.hpp"
#include "core/wording.hpp"
#include "core/words.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands::pages {
namespace {

constexpr std::string_view baselines_in_words =
    "The baselines are simple forecasts: naive repeats the last value, seasonal-naive the last "
    "cycle, and classic what followed the most similar past window.";

/// The baseline with the least error, or null.
const Score* best_baseline(const Backtest& backtest) {
  const auto best = std::min_element(backtest.scores.begin() + 1, backtest.scores.end(),
                                     [](const Score& a, const Score& b) { return a.mae < b.mae; });
  return best == backtest.scores.end() ? nullptr : &*best;
}

/// The chosen model's error as a share more than the best baseline's, or NaN.
double excess_error(const Backtest& backtest) {
  const Score* rival = best_baseline(backtest);
  return rival == nullptr ? NAN : relative_change(backtest.scores.front().mae, rival->mae);
}

std::string against(double excess, std::string_view rival) {
  if (!std::isfinite(excess)) return "";
  if (std::abs(excess) < 0.0005)
    return fmt::format(" That is level with the best baseline, {}.", rival);
  return fmt::format(" That is {} {} error than the best baseline, {}.", percent(excess),
                     excess > 0 ? "more" : "less", rival);
}

/// Scores over many series, in which each counts by its size.
struct Pooled {
  Pooled(std::span<const Backtest> backtests, SeriesPage::Order order)
      : scores(backtests[order.front()]) {
    for (Score& score : scores.scores)
      score = {.model = score.model, .coverage = std::vector<double>(score.coverage.size())};
    Score& chosen = scores.scores.front();
    double size = 0;
    double count = 0;
    for (const std::size_t i : order) {
      const std::vector<Score>& own = backtests[i].scores;
      if (!std::isfinite(own[0].mae)) continue;
      ++count;
      wins += excess_error(backtests[i]) < 0;
      for (std::size_t m = 0; m < own.size(); ++m) scores.scores[m].mae += own[m].mae;
      for (std::size_t l = 0; l < chosen.coverage.size(); ++l)
        chosen.coverage[l] += (own[0].coverage[l] - chosen.coverage[l]) / count;
      // The scores give the mean |actual|, unless the forecast was perfect or every value was 0.
      if (const double own_size = 100 * own[0].mae / own[0].wape; std::isnormal(own_size)) {
        size += own_size;
        chosen.bias += own[0].bias * own_size;
      }
    }
    chosen.wape = 100 * chosen.mae / size;
    chosen.bias /= size;
  }

  Backtest scores;
  std::size_t wins = 0;  ///< Series on which the chosen model beat every baseline.
};

class BacktestReport {
 public:
  BacktestReport(const Dataset& dataset, const Options& options, const BacktestCommand& command,
                 std::span<const Backtest> backtests)
      : dataset_(dataset),
        options_(options),
        command_(command),
        unit_(command.caption.unit),
        backtests_(backtests),
        page_("Backtest", options.model, command.caption, dataset) {}

  std::string html() {
    std::vector<double> sizes;
    std::vector<double> stakes;
    for (std::size_t i = 0; i < dataset_.size(); ++i) {
      const bool has_result = page_.record(i, backtests_[i]);
      sizes.push_back(has_result ? recent_size(dataset_.source(i).values) : NAN);
      stakes.push_back(
          has_result && !concern(backtests_[i]).empty() ? backtests_[i].scores.front().mae : NAN);
    }
    const std::vector<std::size_t> largest = largest_first(sizes);
    if (dataset_.size() > 1 && !largest.empty()) {
      add_many(largest, largest_first(stakes));
    } else if (!largest.empty()) {
      page_.lead(sentences(0));
      page_.highlights(highlights(backtests_[0], amount(backtests_[0].scores.front().mae, unit_)));
      add_forecasts(0);
      page_.heading("Beside the baselines");
      if (command_.backtest.baselines) page_.paragraph(baselines_in_words);
      add_details(0);
    }
    return page_.finish();
  }

 private:
  [[nodiscard]] std::string concern(const Backtest& backtest) const {
    const Score& score = backtest.scores.front();
    if (excess_error(backtest) > 0.25)
      return fmt::format("{} did much better", model_name(best_baseline(backtest)->model));
    const bool is_narrow = !score.coverage.empty() && score.coverage[0] < options_.levels[0] - 30;
    return is_narrow ? "Its ranges were far too narrow" : "";
  }

  [[nodiscard]] std::string calibration(const Score& score) const {
    if (score.coverage.empty() || std::isnan(score.coverage[0])) return "";
    return fmt::format(" The {}% range held {} of the actual values.", options_.levels[0],
                       percent(score.coverage[0] / 100));
  }

  [[nodiscard]] static std::string comparison(const Backtest& backtest) {
    const Score* rival = best_baseline(backtest);
    return rival == nullptr ? "" : against(excess_error(backtest), model_name(rival->model));
  }

  [[nodiscard]] std::string sentences(std::size_t i) const {
    const Backtest& backtest = backtests_[i];
    const Score& score = backtest.scores.front();
    if (!std::isfinite(score.mae))
      return "No forecast could be scored, since the actual values are missing.";
    const grid::TimedSeries& source = dataset_.source(i);
    const std::size_t horizon = backtest.horizon;
    return fmt::format(
        "In {} on the past, a forecast for {} missed each {} by {}{} on average.{}{}",
        count_of(score.origins, "test"),
        spoken_length(source, source.values.size() - horizon, horizon),
        options_.summary ? lowercase(headline_name(options_.summary->statistic))
                         : value_noun(source),
        amount(score.mae, unit_), aside(percent(score.wape / 100)), comparison(backtest),
        calibration(score));
  }

  /// Without a `miss` in the series' units, it is given as a share alone.
  [[nodiscard]] std::vector<report::Highlight> highlights(const Backtest& backtest,
                                                          const std::string& miss) const {
    const Score& score = backtest.scores.front();
    const std::string share = percent(score.wape / 100);
    std::vector<report::Highlight> figures{{"Usual miss", miss.empty() ? share : miss,
                                            miss.empty()    ? "of a value"
                                            : share.empty() ? ""
                                                            : share + " of a value"}};
    if (const Score* rival = best_baseline(backtest)) {
      const double excess = excess_error(backtest);
      figures.push_back({"Against the best baseline", with_sign(excess, percent(excess)),
                         fmt::format("in error, beside {}", model_name(rival->model))});
    }
    figures.push_back({"Bias", with_sign(score.bias, percent(score.bias / 100)),
                       score.bias > 0   ? "forecasts ran high"
                       : score.bias < 0 ? "forecasts ran low"
                                        : ""});
    if (!score.coverage.empty()) {
      figures.push_back({fmt::format("Inside the {}% range", options_.levels[0]),
                         percent(score.coverage[0] / 100), "of the actual values"});
    }
    std::erase_if(figures, [](const report::Highlight& one) { return one.figure.empty(); });
    return figures;
  }

  void add_forecasts(std::size_t i) {
    page_.add(forecasts_over_actuals(dataset_.source(i), dataset_.series()[i], options_,
                                     command_.backtest.origins, backtests_[i], unit_));
  }

  void add_details(std::size_t i) {
    Backtest result = backtests_[i];
    if (result.stretches.empty()) {
      BacktestOptions wishes = command_.backtest;
      wishes.breakdown = true;
      result = backtest(dataset_.series().subspan(i, 1), options_, wishes).front();
    }
    page_.add(error_by_step(result, unit_));
    if (!result.stretches.empty()) page_.add(error_over_time(dataset_.source(i), result, unit_));
    add_scores(score_rows(backtests_[i], command_.scores));
  }

  void add_scores(const std::vector<ScoreRow>& rows) {
    const std::span levels = options_.levels;
    const Columns columns = score_columns(levels, command_.scores);
    page_.table({columns.begin() + 1, columns.end()});
    report::BarChart coverage{
        .title = "Coverage",
        .caption = "An honest 80% range holds about 80% of the actual values.",
        .value = {.label = "Actual values inside the range (%)"}};
    for (const double level : levels)
      coverage.categories.push_back(fmt::format("{}% range", level));
    for (const ScoreRow& row : rows) {
      const std::vector<report::Cell> cells = score_cells("", row);
      page_.row({cells.begin() + 1, cells.end()});
      const auto end = row.figures.end() - std::ssize(command_.scores);
      coverage.groups.push_back(
          {std::string(model_name(row.model)), {end - std::ssize(levels), end}});
    }
    if (!levels.empty()) page_.add(coverage);
  }

  void add_row(std::size_t i, bool says_why) {
    const Score& score = backtests_[i].scores.front();
    const double excess = excess_error(backtests_[i]);
    std::vector<std::string> texts{
        dataset_.source(i).id, amount(score.mae), percent(score.wape / 100),
        with_sign(score.bias, percent(score.bias / 100)), with_sign(excess, percent(excess))};
    if (says_why) texts.insert(texts.begin() + 1, concern(backtests_[i]));
    page_.row({texts.begin(), texts.end()});
  }

  void add_many(SeriesPage::Order largest, SeriesPage::Order doubtful) {
    const Pooled pooled(backtests_, largest);
    const Score& score = pooled.scores.scores.front();
    std::string lead =
        fmt::format("{} series were tested on their past.", count_text(largest.size()));
    if (std::isfinite(score.wape)) {
      lead += fmt::format(" The misses add up to {} of the actual values.{}",
                          percent(score.wape / 100), comparison(pooled.scores));
    }
    if (best_baseline(pooled.scores) != nullptr)
      lead +=
          fmt::format(" The forecasts beat every baseline on {} series.", count_text(pooled.wins));
    page_.lead(lead + calibration(score));
    page_.highlights(highlights(pooled.scores, ""));

    const Columns columns{"Series", "Usual miss", "Of a value", "Bias",
                          "Error against the best baseline"};
    page_.heading("The largest series");
    page_.table(columns, 1);
    for (const std::size_t i : largest.first(std::min(largest.size(), SeriesPage::most_listed)))
      add_row(i, false);
    if (!doubtful.empty()) {
      page_.heading("Series that need a look");
      if (doubtful.size() > SeriesPage::most_listed)
        page_.paragraph(fmt::format("Of {}, these have the largest misses.", doubtful.size()));
      Columns with_why = columns;
      with_why.insert(with_why.begin() + 1, "Why");
      page_.table(with_why, 2);
      for (const std::size_t i : doubtful.first(std::min(doubtful.size(), SeriesPage::most_listed)))
        add_row(i, true);
    }
    page_.heading("A closer look");
    for (const SeriesPage::Order order : {largest, doubtful}) {
      page_.chart_first(order, [&](std::size_t i) {
        page_.paragraph(sentences(i));
        add_forecasts(i);
        page_.begin_fold("Beside the baselines");
        add_details(i);
        page_.end_fold();
      });
    }
    page_.heading("Means over the series");
    if (command_.backtest.baselines) page_.paragraph(baselines_in_words);
    MeanScores means(command_.scores);
    means.add(backtests_);
    add_scores(means.rows());
    page_.list_all(largest, columns, [&](std::size_t i) { add_row(i, false); });
  }

  const Dataset& dataset_;
  const Options& options_;
  const BacktestCommand& command_;
  const std::string& unit_;
  std::span<const Backtest> backtests_;
  SeriesPage page_;
};

}  // namespace
}  // namespace emmsp::commands::pages

std::string emmsp::commands::backtest_page(const Dataset& dataset, const Options& options,
                                           const BacktestCommand& command,
                                           std::span<const Backtest> backtests) {
  return pages::BacktestReport(dataset, options, command, backtests).html();
}
