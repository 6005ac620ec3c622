#include "pages/phrases.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "core/wording.hpp"
#include "pages/time_axis.hpp"
#include "report/scale.hpp"
#include "report/text.hpp"

namespace emmsp::pages {

using calendar::Frequency;

std::string spoken_date(calendar::Stamp time, Frequency periods) {
  constexpr std::array days{"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};
  constexpr std::array months{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                              "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  const calendar::Date date = calendar::date_of(time);
  std::string month = fmt::format("{} {}", months.at(date.month - 1), date.year);
  if (periods.unit == Frequency::Unit::months) return month;
  return fmt::format("{} {} {}", days.at(calendar::weekday(time)), date.day, month);
}

std::string spoken_day(const grid::TimedSeries& series, std::size_t position) {
  if (!series.timeline.has_stamps()) return "point " + time_text(series, position);
  const Frequency step = series.timeline.frequency();
  const calendar::Stamp time = series.timeline.local_time(static_cast<std::int64_t>(position));
  const bool are_years = step.unit == Frequency::Unit::months && step.count % 12 == 0;
  return are_years ? std::to_string(calendar::date_of(time).year) : spoken_date(time, step);
}

std::string spoken_time(const grid::TimedSeries& series, std::size_t position) {
  const Frequency step = series.timeline.frequency();
  if (!series.timeline.has_stamps() || calendar::is_daily_or_coarser(step))
    return spoken_day(series, position);
  constexpr std::size_t date_length = 10;
  const std::size_t clock_length = step.count % calendar::one_minute == 0 ? 6 : std::string::npos;
  return spoken_day(series, position) +
         time_text(series, position).substr(date_length, clock_length);
}

std::string spoken_span(const grid::TimedSeries& series, std::size_t from, std::size_t steps) {
  const std::size_t last = from + steps - 1;
  const std::string first_day = spoken_day(series, from);
  const std::string last_day = spoken_day(series, last);
  if (spoken_day(series, from - 1) == first_day || spoken_day(series, last + 1) == last_day) {
    return fmt::format("from {} to {}", spoken_time(series, from), spoken_time(series, last));
  }
  return first_day == last_day ? "on " + first_day
                               : fmt::format("from {} to {}", first_day, last_day);
}

std::string spoken_length(const grid::TimedSeries& series, std::size_t from, std::size_t steps,
                          bool has_article) {
  const calendar::Timeline& timeline = series.timeline;
  Frequency length = timeline.frequency();
  if (length.unit == Frequency::Unit::none) return count_of(steps, "point");
  if (length.unit == Frequency::Unit::business_days) return count_of(steps, "business day");
  if (length.unit == Frequency::Unit::half_months) return count_of(steps, "half month");
  if (length.unit == Frequency::Unit::week_periods) return count_of(steps, "period");
  const auto first = static_cast<std::int64_t>(from);
  const auto count = static_cast<std::int64_t>(steps);
  // The length is measured on the timeline, since closed times make it longer than the steps add up
  // to.
  length.count = length.unit == Frequency::Unit::months
                     ? length.count * count
                     : timeline.number(first + count) - timeline.number(first);
  const auto [units, unit] = calendar::in_largest_unit(length);
  if (units != 1) return count_of(units, unit);
  const bool is_hour = length == Frequency{Frequency::Unit::fixed, calendar::one_hour};
  return fmt::format("{}{}", !has_article ? "" : is_hour ? "an " : "a ", unit);
}

std::string value_noun(const grid::TimedSeries& series) {
  constexpr std::array<std::pair<Frequency, const char*>, 8> named{{
      {{Frequency::Unit::fixed, calendar::one_hour / 2}, "half-hourly"},
      {{Frequency::Unit::fixed, calendar::one_hour}, "hourly"},
      {calendar::daily, "daily"},
      {{Frequency::Unit::business_days}, "daily"},
      {{Frequency::Unit::fixed, calendar::one_week}, "weekly"},
      {{Frequency::Unit::months, 1}, "monthly"},
      {{Frequency::Unit::months, 3}, "quarterly"},
      {{Frequency::Unit::months, 12}, "yearly"},
  }};
  for (const auto& [step, word] : named) {
    if (step == series.timeline.frequency()) return fmt::format("{} value", word);
  }
  return "value";
}

std::string amount(double value, std::string_view unit, double difference) {
  std::string number = report::round_number(value, difference);
  if (number.empty() || unit.empty()) return number;
  return number + (unit == "%" ? "" : " ") + report::shorten(unit, 40);
}

std::string count_text(std::size_t count) {
  return report::round_number(static_cast<double>(count), 1);
}

std::string range_text(double low, double high) {
  // A bound that is small beside the range has fewer digits worth reading.
  const double width = high - low;
  const double unit = std::pow(10.0, std::floor(std::log10(width)) - 2);
  const auto bound = [&](double value) {
    if (!std::isnormal(unit) || std::abs(value) >= 100 * unit) return amount(value, "", width);
    return report::short_number(std::round(value / unit) * unit);
  };
  return bound(low) + " to " + bound(high);
}

std::string percent(double share) {
  if (!std::isfinite(share)) return "";
  const double size = 100 * std::abs(share);
  if (size >= 1000) return report::round_number(size) + '%';
  return fmt::format("{}%", size < 10 ? std::round(10 * size) / 10 : std::round(size));
}

std::string signed_percent(double share) {
  const bool has_sign = std::isfinite(share) && std::abs(share) >= least_change;
  return (!has_sign ? "" : share < 0 ? "−" : "+") + percent(share);
}

std::string signed_amount(double value, std::string_view unit) {
  return (value < 0 ? "−" : value > 0 ? "+" : "") + amount(std::abs(value), unit);
}

std::string aside(const std::string& text) { return text.empty() ? "" : " (" + text + ")"; }

}  // namespace emmsp::pages
