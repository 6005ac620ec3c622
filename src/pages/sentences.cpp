// A forecast in words and headline figures.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/wording.hpp"
#include "core/words.hpp"
#include "pages/phrases.hpp"
#include "pages/sections.hpp"

namespace emmsp::pages {
namespace {

using plan::Statistic;

std::string headline_range(const SeriesDetail& detail) {
  return fmt::format("{}% range {}", detail.level,
                     range_text(detail.headline.low, detail.headline.high));
}

std::string earlier_time(const SeriesDetail& detail) {
  if (detail.periods) return "a year earlier";
  const std::size_t lag = detail.headline.lag;
  return spoken_length(*detail.source, detail.steps.origin - lag, lag) + " earlier";
}

std::string forecast_clause(const SeriesDetail& detail, const std::string& members,
                            std::string_view unit) {
  const Forecast& steps = detail.steps;
  const std::string figure =
      amount(detail.headline.value, unit, detail.headline) + aside(headline_range(detail));
  if (steps.horizon == 1 && !detail.periods) {
    return fmt::format("The forecast for {}{} is {}", spoken_time(*detail.source, steps.origin),
                       members.empty() ? "" : ", for " + members + " together,", figure);
  }
  const std::string subject = fmt::format("the {}s{}", value_noun(*detail.source),
                                          members.empty() ? "" : " of " + members + " together");
  constexpr std::array verbs{"add up to", "average", "peak at", "fall as low as"};
  const std::string span = detail.periods
                               ? fmt::format("from {} to {}", spoken_date(detail.periods->start),
                                             spoken_date(detail.periods->end - 1))
                               : spoken_span(*detail.source, steps.origin, steps.horizon);
  return fmt::format("{}, {} are forecast to {} {}", capitalized(span), subject,
                     verbs.at(static_cast<std::size_t>(detail.statistic)), figure);
}

std::string comparison_clause(const SeriesDetail& detail) {
  if (!std::isfinite(detail.headline.before)) return "";
  const double change = relative_change(detail.headline.value, detail.headline.before);
  if (!std::isfinite(change)) {
    return fmt::format(", against {} {}", amount(detail.headline.before, "", detail.headline),
                       earlier_time(detail));
  }
  if (std::abs(change) < least_change) return ", the same as " + earlier_time(detail);
  return fmt::format(", {} {} than {}", percent(change), change > 0 ? "more" : "less",
                     earlier_time(detail));
}

std::string backtest_sentence(const SeriesDetail& detail, std::string_view unit) {
  const Accuracy& past = detail.backtest;
  if (!detail.is_tested) return "";
  if (past.forecasts == 0) return " The history is too short to show how far such forecasts miss.";
  std::string text =
      fmt::format(" In {} on the recent past, such a forecast missed each {} by {}{} on average",
                  count_of(past.forecasts, "test"), value_noun(*detail.source),
                  amount(past.mae, unit), aside(percent(past.share)));
  if (detail.steps.horizon > 1 && std::isfinite(past.headline_share)) {
    text += fmt::format(", and their {} by {}", lowercase(headline_name(detail.statistic)),
                        percent(past.headline_share));
  }
  return text + '.';
}

std::string shift_sentence(const SeriesDetail& detail) {
  for (const Cause& cause : detail.causes) {
    if (cause.kind != Cause::Kind::shift) continue;
    return fmt::format(" The level has been {} since {}, which makes this forecast less sure.",
                       cause.value < 0 ? "lower" : "higher",
                       spoken_time(*detail.source, cause.positions.front()));
  }
  return "";
}

std::string side_of_range(const SeriesDetail& detail, double value) {
  return value < detail.headline.low    ? "below the range"
         : value > detail.headline.high ? "above the range"
                                        : "inside the range";
}

std::string outcome_sentence(const SeriesDetail& detail, std::string_view unit) {
  if (detail.actual.empty()) return "";
  const double real = detail.headline.actual;
  if (!std::isfinite(real)) {
    return fmt::format(" The actual values that are known were missed by {}{} on average.",
                       amount(detail.outcome.mae, unit), aside(percent(detail.outcome.share)));
  }
  return fmt::format(" The actual {} was {}, {}.",
                     detail.steps.horizon == 1 && !detail.periods
                         ? "value"
                         : lowercase(headline_name(detail.statistic)),
                     amount(real, unit, detail.headline), side_of_range(detail, real));
}

}  // namespace

std::string headline_name(Statistic statistic) {
  constexpr std::array names{"Total", "Average", "Peak", "Low"};
  return names.at(static_cast<std::size_t>(statistic));
}

std::string forecast_sentences(const SeriesDetail& detail, const std::string& members,
                               std::string_view unit) {
  return fmt::format("{}{}.{}{}{}{}", forecast_clause(detail, members, unit),
                     comparison_clause(detail), backtest_sentence(detail, unit),
                     shift_sentence(detail), main_cause_sentence(detail, unit),
                     outcome_sentence(detail, unit));
}

std::vector<report::Highlight> forecast_highlights(const SeriesDetail& detail,
                                                   std::string_view unit) {
  const std::vector<double>& values = detail.steps.values;
  const std::string name = values.size() == 1 && !detail.periods
                               ? "Forecast"
                               : "Forecast " + lowercase(headline_name(detail.statistic));
  std::vector<report::Highlight> figures{
      {name, amount(detail.headline.value, unit, detail.headline), headline_range(detail)}};
  if (const double real = detail.headline.actual; std::isfinite(real)) {
    figures.push_back({"Actual", amount(real, unit, detail.headline), side_of_range(detail, real)});
  }
  if (const double before = detail.headline.before; std::isfinite(before)) {
    figures.push_back({capitalized(earlier_time(detail)), amount(before, unit, detail.headline)});
    const double change = relative_change(detail.headline.value, before);
    if (std::abs(change) >= least_change)
      figures.back().remark =
          fmt::format("forecast: {} {}", percent(change), change > 0 ? "more" : "less");
  }
  if (const auto [low, high] = std::minmax_element(values.begin(), values.end()); *low < *high) {
    const auto peak = std::find(values.begin(), values.end(), *high);
    figures.push_back({"Highest forecast value", amount(*high, unit, detail.headline),
                       spoken_time(*detail.source, detail.steps.origin + (peak - values.begin()))});
  }
  if (detail.backtest.forecasts > 0) {
    const std::string share = percent(detail.backtest.share);
    figures.push_back({"Mean error", amount(detail.backtest.mae, unit),
                       share.empty() ? "" : share + " of the actual values"});
  }
  return figures;
}

std::string accuracy_sentences(const SeriesDetail& detail, std::string_view unit) {
  if (detail.backtest.forecasts == 0) return "";
  const std::size_t horizon = detail.steps.values.size();
  std::string text = fmt::format(
      "Each test was a forecast for {}, made from earlier values{}. The {}% range held {} of the "
      "actual values.",
      spoken_length(*detail.source, detail.steps.origin - horizon, horizon),
      detail.factors.empty() ? " alone" : " and the factors' true values", detail.level,
      percent(detail.backtest.coverage));
  if (detail.baseline.forecasts == 0) return text;
  const std::size_t period = detail.baseline_period;
  const std::string last = period == 1 ? "value" : spoken_length(*detail.source, 0, period, false);
  return text + fmt::format(" Just repeating the last {} would have missed by {}{}.", last,
                            amount(detail.baseline.mae, unit),
                            aside(percent(detail.baseline.share)));
}

}  // namespace emmsp::pages
