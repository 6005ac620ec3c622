// Times, lengths and amounts as a report's sentences give them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "pages/pages.hpp"

namespace emmsp::pages {

/// "Mon 19 Nov 2012 08:00", "Nov 2012" or "point 17".
std::string spoken_time(const grid::TimedSeries& series, std::size_t position);

/// The same without the time of day.
std::string spoken_day(const grid::TimedSeries& series, std::size_t position);

/// The day or, for months and longer `periods`, the month in which a time lies.
std::string spoken_date(calendar::Stamp time, calendar::Frequency periods = calendar::daily);

/// "from ... to ..." or "on ...", for at least two steps. Whole days are named without their times.
std::string spoken_span(const grid::TimedSeries& series, std::size_t from, std::size_t steps);

/// The time that `steps` take from the position `from`: "a week", "36 hours" or "12 points".
std::string spoken_length(const grid::TimedSeries& series, std::size_t from, std::size_t steps,
                          bool has_article = true);

/// "hourly value", or just "value" where the step has no such word.
std::string value_noun(const grid::TimedSeries& series);

/// "34,200 MW", with more digits if a `difference` would not show.
std::string amount(double value, std::string_view unit = "", double difference = 0);

/// The same with the digits that the headline's interval calls for.
inline std::string amount(double value, std::string_view unit, const Headline& headline) {
  return amount(value, unit, headline.high - headline.low);
}

/// "12,345".
std::string count_text(std::size_t count);

/// "170 to 240".
std::string range_text(double low, double high);

/// "18%" or "0.4%"; empty if `share` is not finite.
std::string percent(double share);

/// A smaller share reads as 0%.
inline constexpr double least_change = 0.0005;

/// "+18%" and "−340 MW". Zero has no sign.
std::string signed_percent(double share);
std::string signed_amount(double value, std::string_view unit);

/// " (text)", or nothing if the text is empty.
std::string aside(const std::string& text);

}  // namespace emmsp::pages
