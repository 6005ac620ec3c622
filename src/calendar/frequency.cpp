#include "calendar/frequency.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "calendar/stamp.hpp"
#include "core/limits.hpp"
#include "core/wording.hpp"
#include "core/words.hpp"

namespace emmsp::calendar {
namespace {

constexpr std::int64_t most_units = 100'000;
/// Any step that a file can have, so that what abbreviate() writes can be read back.
constexpr Stamp longest_step = end_of_calendar - start_of_calendar;

struct NamedStep {
  Frequency step;
  std::string_view word;
  std::string_view symbol;
  std::string_view synonyms;
};

/// The largest of each unit comes first, and the last divides every count.
constexpr std::array<NamedStep, 10> named_steps{{
    {{Frequency::Unit::months, 12}, "year", "Y", "y a ys ye yearly annual"},
    {{Frequency::Unit::months, 3}, "quarter", "Q", "q qs qe quarterly"},
    {{Frequency::Unit::months, 1}, "month", "M", "me mo monthly"},
    {{Frequency::Unit::fixed, one_week}, "week", "W", "w weekly"},
    {{Frequency::Unit::fixed, one_day}, "day", "D", "d daily"},
    {{Frequency::Unit::fixed, one_hour}, "hour", "h", "h hr hourly"},
    {{Frequency::Unit::fixed, one_minute}, "minute", "min", "min t"},
    {{Frequency::Unit::fixed, one_second}, "second", "s", "s sec"},
    {{Frequency::Unit::fixed, one_millisecond}, "millisecond", "ms", "ms"},
    {{Frequency::Unit::fixed, 1}, "microsecond", "us", "us"},
}};

const NamedStep& largest_step_in(Frequency frequency) {
  return *std::find_if(named_steps.begin(), named_steps.end(), [&](const NamedStep& named) {
    return named.step.unit == frequency.unit && frequency.count % named.step.count == 0;
  });
}

Seasons fixed_step_seasons(Stamp step) {
  if (step == one_week) return {Seasons::Source::test, {52}};
  if (one_week % step != 0 || one_week / step > limits::points) return {};
  const int week = static_cast<int>(one_week / step);
  if (step < one_day && one_day % step == 0) return {Seasons::Source::implied, {week / 7, week}};
  return {Seasons::Source::implied, {week}};
}

}  // namespace

Seasons seasons(Frequency frequency) {
  if (frequency.unit == Frequency::Unit::none) return {};
  if (frequency.unit == Frequency::Unit::fixed) return fixed_step_seasons(frequency.count);
  if (frequency.unit == Frequency::Unit::half_months) return {Seasons::Source::implied, {24}};
  if (frequency.unit == Frequency::Unit::week_periods) return {Seasons::Source::implied, {12}};
  if (frequency.unit == Frequency::Unit::months && frequency.count < 12 &&
      12 % frequency.count == 0) {
    return {Seasons::Source::implied, {static_cast<int>(12 / frequency.count)}};
  }
  return {Seasons::Source::implied, {}};
}

std::pair<std::int64_t, std::string_view> in_largest_unit(Frequency length) {
  const NamedStep& named = largest_step_in(length);
  return {length.count / named.step.count, named.word};
}

std::string describe(Frequency frequency) {
  if (frequency.unit == Frequency::Unit::none) return "none";
  if (frequency.unit == Frequency::Unit::business_days) return "business days";
  if (frequency.unit == Frequency::Unit::half_months) return "half a month";
  if (frequency.unit == Frequency::Unit::week_periods) return "4 or 5 weeks";
  const auto [count, unit] = in_largest_unit(frequency);
  return count_of(count, unit);
}

std::string abbreviate(Frequency frequency) {
  if (frequency.unit == Frequency::Unit::none) return "none";
  if (frequency.unit == Frequency::Unit::business_days) return "B";
  if (frequency.unit == Frequency::Unit::half_months) return "SM";
  if (frequency.unit == Frequency::Unit::week_periods) return "445";
  const NamedStep& named = largest_step_in(frequency);
  return fmt::format("{}{}", frequency.count / named.step.count, named.symbol);
}

std::optional<Frequency> parse_frequency(std::string_view text) {
  if (is_one_of(text, "445 454 544 4-4-5 4-5-4 5-4-4") || text == "4 or 5 weeks")
    return Frequency{Frequency::Unit::week_periods, 1};
  std::int64_t count = 1;
  const auto [after_count, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  std::string_view name = trim(text.substr(after_count - text.data()));
  if (error == std::errc::result_out_of_range || count < 1) return std::nullopt;
  // As in pandas, capitals mean months. "m" could be either, so it is neither.
  if (name == "M" || name == "MS") name = "month";
  const std::string lower = lowercase(name);
  if (count == 1 && lower == "none") return Frequency{};
  if (count == 1 && (is_one_of(lower, "b business business-days") || lower == "business days")) {
    return Frequency{Frequency::Unit::business_days, 1};
  }
  if (count == 1 && (is_one_of(lower, "sm sms sme semimonthly") || lower == "half a month"))
    return Frequency{Frequency::Unit::half_months, 1};
  for (const NamedStep& named : named_steps) {
    if (lower == named.word || lower == std::string(named.word) + 's' ||
        is_one_of(lower, named.synonyms)) {
      const bool is_fixed = named.step.unit == Frequency::Unit::fixed;
      if (count > (is_fixed ? longest_step / named.step.count : most_units)) return std::nullopt;
      return Frequency{named.step.unit, named.step.count * count};
    }
  }
  return std::nullopt;
}

std::int64_t usual_length(Frequency frequency) {
  if (frequency.unit == Frequency::Unit::half_months) return mean_month / 2;
  if (frequency.unit == Frequency::Unit::week_periods) return mean_month;
  return frequency.count * (frequency.unit == Frequency::Unit::months          ? mean_month
                            : frequency.unit == Frequency::Unit::business_days ? one_day
                                                                               : 1);
}

bool is_daily_or_coarser(Frequency frequency) {
  if (frequency.unit == Frequency::Unit::fixed) return frequency.count % one_day == 0;
  return frequency.unit != Frequency::Unit::none;
}

}  // namespace emmsp::calendar
