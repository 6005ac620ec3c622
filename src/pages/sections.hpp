// The parts of a page that are about one series. `unit` is the user's, or empty.
#pragma once

#include <string>
#include <string_view>

#include "pages/pages.hpp"

namespace emmsp::pages {

/// "Total", "Average", "Peak" or "Low".
std::string headline_name(plan::Statistic statistic);

/// The forecast, its range, how far such forecasts have missed, and what really happened.
/// `members` are those of a total, such as "all 20 series", or empty.
std::string forecast_sentences(const SeriesDetail& detail, const std::string& members,
                               std::string_view unit);

std::vector<report::Highlight> forecast_highlights(const SeriesDetail& detail,
                                                   std::string_view unit);

/// What the short backtest says of the ranges, and of a simpler forecast.
std::string accuracy_sentences(const SeriesDetail& detail, std::string_view unit);

/// The first position that a forecast's chart shows.
std::size_t first_charted(const Forecast& forecast);

/// Recent history, the forecast and what really happened, with special days and shifts marked.
report::LineChart forecast_chart(const SeriesDetail& detail, std::string_view unit);

/// What each part adds to the base, step by step. Nothing if none adds anything.
void add_parts(const SeriesDetail& detail, std::string_view unit, report::Page& page);

/// What matters most in this horizon, with a space before it. Empty if nothing does.
std::string main_cause_sentence(const SeriesDetail& detail, std::string_view unit);

/// The effects, the parts, the factors' responses and own charts, and the members' weights.
void add_causes(const SeriesDetail& detail, std::string_view unit, report::Page& page);

/// The past windows of the first `most_members` analog members, and where they lie in the history.
void add_windows(const SeriesDetail& detail, std::string_view unit, std::size_t most_members,
                 report::Page& page);

/// The latest forecasts of series i's backtest, over its actual values.
report::LineChart forecasts_over_actuals(const BacktestResults& results, std::size_t i);

report::LineChart error_by_step(const BacktestDetail& detail, const std::string& unit);
report::LineChart error_over_time(const grid::TimedSeries& source, const BacktestDetail& detail,
                                  const std::string& unit);

}  // namespace emmsp::pages
