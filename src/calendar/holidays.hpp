// Public holidays by country and region, together with the user's own events.
#pragma once

#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "emmsp/input.hpp"

namespace emmsp::calendar {

struct Holiday {
  int day = 0;   ///< Since 1970-01-01.
  int name = 0;  ///< An index into Holidays::names(), the same in every year.
  /// A day off in place of the holiday, or one that joins it to a weekend.
  bool is_observed = false;
  bool is_estimated = false;  ///< The moon's sighting or a decree may still move it by a day.
};

class Holidays {
 public:
  /// None, for all time.
  Holidays() = default;

  /// `codes` are as require_holiday_code() takes them. An event with no name is called "event".
  /// Takes up to a millisecond for each code, so build one for a call and not for each series.
  explicit Holidays(std::span<const std::string> codes, std::span<const Event> events = {});

  /// By day, then by name. A day may have several holidays, and a holiday several days in a row.
  [[nodiscard]] std::span<const Holiday> all() const { return holidays_; }

  /// Those from the day `first` to the day `last`, both included.
  [[nodiscard]] std::span<const Holiday> between(int first, int last) const;

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  /// By the first code's weekend at that time, or Saturday and Sunday if there is no code. Outside
  /// the table's years the nearest rule holds. A working weekend day still counts as one.
  [[nodiscard]] bool is_weekend(int day) const;

  /// A day of the weekend that the first code's government made a working day, in return for a day
  /// off beside a holiday. Such days are announced only a year or so ahead.
  [[nodiscard]] bool is_working_weekend_day(int day) const;

  /// The days that the table has for all the codes. Events alone cover every int.
  [[nodiscard]] int first_day() const { return first_day_; }
  [[nodiscard]] int last_day() const { return last_day_; }
  [[nodiscard]] bool covers(int day) const { return first_day_ <= day && day <= last_day_; }

  /// Throws a data Error that names the day, the code and its years, unless covers(day).
  void require_covers(int day) const;

 private:
  struct Weekend {
    int since;
    int weekdays;  ///< A bit for each, from Monday's 1.
  };

  std::vector<Weekend> weekends_{Weekend{std::numeric_limits<int>::min(), 0b1100000}};
  std::vector<int> working_weekend_days_;
  std::vector<Holiday> holidays_;
  std::vector<std::string> names_;
  std::vector<std::string> codes_;
  int first_day_ = std::numeric_limits<int>::min();
  int last_day_ = std::numeric_limits<int>::max();
};

/// Every code of the table, each country before its regions.
std::vector<std::string> holiday_codes();

/// Whether the table has this ISO 3166 code, such as "US" or "DE-BY", in either letter case.
bool is_holiday_code(std::string_view code);

/// Returns the code in capitals, or throws a usage Error that suggests the nearest.
std::string require_holiday_code(std::string_view code);

}  // namespace emmsp::calendar
