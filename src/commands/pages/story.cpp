// A forecast in words and headline figures.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "commands/pages/phrases.hpp"
#include "commands/pages/sections.hpp"
#include "commands/pages/values.hpp"
#include "core/wording.hpp"
#include "core/words.hpp"

namespace emmsp::commands::pages {
namespace {

using Statistic = Summary::Statistic;

constexpr double least_change = 0.0005;  // Any less would read as 0%.

std::string headline_amount(const CloseLook& look, double value, std::string_view unit) {
  return amount(value, unit, look.headline_high - look.headline_low);
}

std::string headline_range(const CloseLook& look) {
  return fmt::format("{}% range {}", look.level, range_text(look.headline_low, look.headline_high));
}

std::string precedent_time(const CloseLook& look) {
  const std::size_t lag = look.precedent.lag;
  return spoken_length(look.source, look.steps.origin - lag, lag) + " earlier";
}

std::string what_comes(const CloseLook& look, const std::string& members, std::string_view unit) {
  const Forecast& steps = look.steps;
  const std::string figure =
      headline_amount(look, look.headline, unit) + aside(headline_range(look));
  if (steps.horizon == 1) {
    return fmt::format("The forecast for {}{} is {}", spoken_time(look.source, steps.origin),
                       members.empty() ? "" : ", for " + members + " together,", figure);
  }
  const std::string subject = fmt::format("the {}s{}", value_noun(look.source),
                                          members.empty() ? "" : " of " + members + " together");
  constexpr std::array verbs{"add up to", "average", "peak at"};
  return fmt::format("{}, {} are forecast to {} {}",
                     capitalized(spoken_span(look.source, steps.origin, steps.horizon)), subject,
                     verbs.at(static_cast<std::size_t>(look.statistic)), figure);
}

std::string against_precedent(const CloseLook& look) {
  if (!std::isfinite(look.precedent.value)) return "";
  const double change = relative_change(look.headline, look.precedent.value);
  if (!std::isfinite(change)) {
    return fmt::format(", against {} {}", headline_amount(look, look.precedent.value, ""),
                       precedent_time(look));
  }
  if (std::abs(change) < least_change) return ", the same as " + precedent_time(look);
  return fmt::format(", {} {} than {}", percent(change), change > 0 ? "more" : "less",
                     precedent_time(look));
}

std::string how_far_missed(const CloseLook& look, std::string_view unit) {
  const Misses& past = look.past;
  if (past.forecasts() == 0) return "The history is too short to show how far such forecasts miss.";
  std::string text =
      fmt::format("In {} on the recent past, such a forecast missed each {} by {}{} on average",
                  count_of(past.forecasts(), "test"), value_noun(look.source),
                  amount(past.mean(), unit), aside(percent(past.share())));
  if (look.steps.horizon > 1 && std::isfinite(past.headline_share())) {
    text += fmt::format(", and their {} by {}", lowercase(headline_name(look.statistic)),
                        percent(past.headline_share()));
  }
  return text + '.';
}

std::string shift_warning(const CloseLook& look) {
  for (const Cause& cause : look.causes) {
    if (cause.kind != Cause::Kind::shift) continue;
    return fmt::format(" The level has been {} since {}, which makes this forecast less sure.",
                       cause.value < 0 ? "lower" : "higher",
                       spoken_time(look.source, cause.positions.front()));
  }
  return "";
}

std::string side_of_range(const CloseLook& look, double value) {
  return value < look.headline_low    ? "below the range"
         : value > look.headline_high ? "above the range"
                                      : "inside the range";
}

std::string what_happened(const CloseLook& look, std::string_view unit) {
  if (look.actual.empty()) return "";
  const double real = statistic_of(look.actual, look.statistic);
  if (!std::isfinite(real)) {
    return fmt::format(" The actual values that are known were missed by {}{} on average.",
                       amount(look.since.mean(), unit), aside(percent(look.since.share())));
  }
  return fmt::format(" The actual {} was {}, {}.",
                     look.steps.horizon == 1 ? "value" : lowercase(headline_name(look.statistic)),
                     headline_amount(look, real, unit), side_of_range(look, real));
}

}  // namespace

std::string headline_name(Statistic statistic) {
  constexpr std::array names{"Total", "Average", "Peak"};
  return names.at(static_cast<std::size_t>(statistic));
}

std::string forecast_sentences(const CloseLook& look, const std::string& members,
                               std::string_view unit) {
  return fmt::format("{}{}. {}{}{}", what_comes(look, members, unit), against_precedent(look),
                     how_far_missed(look, unit), shift_warning(look), what_happened(look, unit));
}

std::vector<report::Highlight> forecast_highlights(const CloseLook& look, std::string_view unit) {
  const std::vector<double>& values = look.steps.values;
  const std::string name =
      values.size() == 1 ? "Forecast" : "Forecast " + lowercase(headline_name(look.statistic));
  std::vector<report::Highlight> figures{
      {name, headline_amount(look, look.headline, unit), headline_range(look)}};
  if (const double real = statistic_of(look.actual, look.statistic); std::isfinite(real)) {
    figures.push_back({"Actual", headline_amount(look, real, unit), side_of_range(look, real)});
  }
  if (const double before = look.precedent.value; std::isfinite(before)) {
    figures.push_back({capitalized(precedent_time(look)), headline_amount(look, before, unit)});
    const double change = relative_change(look.headline, before);
    if (std::abs(change) >= least_change)
      figures.back().remark =
          fmt::format("forecast: {} {}", percent(change), change > 0 ? "more" : "less");
  }
  if (const auto [low, high] = std::minmax_element(values.begin(), values.end()); *low < *high) {
    const auto peak = std::find(values.begin(), values.end(), *high);
    figures.push_back({"Highest forecast value", headline_amount(look, *high, unit),
                       spoken_time(look.source, look.steps.origin + (peak - values.begin()))});
  }
  if (look.past.forecasts() > 0) {
    const std::string share = percent(look.past.share());
    figures.push_back(
        {"Usual miss", amount(look.past.mean(), unit), share.empty() ? "" : share + " of a value"});
  }
  return figures;
}

std::string trust_sentences(const CloseLook& look, std::string_view unit) {
  if (look.past.forecasts() == 0) return "";
  const std::size_t horizon = look.steps.values.size();
  std::string text = fmt::format(
      "Each test was a forecast for {}, made from earlier values{}. The {}% range held {} of the "
      "actual values.",
      spoken_length(look.source, look.steps.origin - horizon, horizon),
      look.series.factors.empty() ? " alone" : " and the factors' true values", look.level,
      percent(look.past.coverage()));
  if (look.repeating.forecasts() == 0) return text;
  std::string last = look.repeated == 1 ? "value" : spoken_length(look.source, 0, look.repeated);
  if (last.starts_with('a')) last.erase(0, last.find(' ') + 1);
  return text + fmt::format(" Just repeating the last {} would have missed by {}{}.", last,
                            amount(look.repeating.mean(), unit),
                            aside(percent(look.repeating.share())));
}

}  // namespace emmsp::commands::pages
