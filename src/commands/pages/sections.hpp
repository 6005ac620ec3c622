// The parts of a forecast's page that are about one series. `unit` is the user's, or empty.
#pragma once

#include <string>
#include <string_view>

#include "commands/pages/close_look.hpp"
#include "report/page.hpp"

namespace emmsp::commands::pages {

/// "Average", "Total" or "Peak".
std::string headline_name(Summary::Statistic statistic);

/// The forecast, its range, how far such forecasts have missed, and what really happened.
/// `members` are those of a total, such as "all 20 series", or empty.
std::string forecast_sentences(const CloseLook& look, const std::string& members,
                               std::string_view unit);

std::vector<report::Highlight> forecast_highlights(const CloseLook& look, std::string_view unit);

/// What the short backtest says of the ranges, and of a simpler forecast.
std::string trust_sentences(const CloseLook& look, std::string_view unit);

/// The first position that a forecast's chart shows.
std::size_t first_charted(const Forecast& forecast);

/// Recent history, the forecast and what really happened, with special days and shifts marked.
report::LineChart forecast_chart(const CloseLook& look, std::string_view unit);

/// The members' weights, the effects, and the factors' own charts.
void add_ingredients(const CloseLook& look, std::string_view unit, report::Page& page);

/// The past windows of the first `most_members` analog members, and where they lie in the history.
void add_windows(const CloseLook& look, std::string_view unit, std::size_t most_members,
                 report::Page& page);

}  // namespace emmsp::commands::pages
