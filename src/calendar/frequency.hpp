// How far apart a series' points are, and the seasonal periods that follow from that.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "calendar/stamp.hpp"

namespace emmsp::calendar {

struct Frequency {
  enum class Unit {
    none,           ///< No timestamps: points are numbered from 1.
    fixed,          ///< `count` microseconds.
    business_days,  ///< Monday to Friday.
    months,         ///< `count` months.
    half_months,    ///< Twice a month.
    week_periods,   ///< Twelve periods a year, each of four or five weeks.
  };

  Unit unit = Unit::none;
  std::int64_t count = 1;

  bool operator==(const Frequency&) const = default;

  /// Whether only a PeriodCalendar, fitted to the stamps, says where the points lie.
  [[nodiscard]] bool has_own_calendar() const {
    return unit == Unit::half_months || unit == Unit::week_periods;
  }
};

inline constexpr Frequency daily{Frequency::Unit::fixed, one_day};

/// What a frequency says about a series' periods.
struct Seasons {
  enum class Source {
    implied,  ///< `periods` holds none, one or two, the second a multiple of the first.
    test,     ///< `periods` holds one, to be used only if the values support it (52 for weeks).
    detect,   ///< The calendar says nothing: find a period in the values.
  };

  Source source = Source::detect;
  std::vector<int> periods;
};

Seasons seasons(Frequency frequency);

/// A fixed length or some months as a whole number of the largest unit: {36, "hour"}.
std::pair<std::int64_t, std::string_view> in_largest_unit(Frequency length);

/// In words: "15 minutes", "business days", "1 month".
std::string describe(Frequency frequency);

/// Reads "15min", "h", "D", "B", "W", "SM", "445", "M", "Q", "Y", the same in words, or "none".
std::optional<Frequency> parse_frequency(std::string_view text);

/// The short spelling that parse_frequency() reads back.
std::string abbreviate(Frequency frequency);

/// A step's length in microseconds, with a month of average length.
std::int64_t usual_length(Frequency frequency);

/// Whether points are a whole number of days apart.
bool is_daily_or_coarser(Frequency frequency);

}  // namespace emmsp::calendar
