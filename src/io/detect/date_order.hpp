// Whether 01/02/2024 is in January or February.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>

#include "calendar/parse_time.hpp"
#include "io/detect/table.hpp"
#include "io/detect/time_columns.hpp"

namespace emmsp::io {

/// Counts how many of the dates each order of day, month and year can read.
class DateOrderVote {
 public:
  /// `clock` is the row's time of day, if that has a column of its own.
  void add(std::string_view cell, std::string_view clock, std::size_t line);

  /// Whether any date so far depends on the order.
  [[nodiscard]] bool matters() const { return !example_.empty(); }

  /// Whether one order alone reads the most dates.
  [[nodiscard]] bool is_settled() const;

  /// The order that reads the most dates, and of those the one that gives a regular grid. Throws
  /// Error if two are equally good.
  [[nodiscard]] calendar::DateOrder decide(const Origin& file) const;

 private:
  struct OrderTrial {
    std::size_t failures = 0;
    std::set<calendar::Stamp> days;
  };

  using Times = std::array<std::optional<calendar::ParsedTime>, 3>;

  const Times& read(std::string_view cell);
  [[nodiscard]] std::size_t fewest_failures() const;

  std::array<OrderTrial, 3> readings_;
  /// Months such as 01/02/2024 never settle the order, so all rows vote, and with the same few
  /// cells.
  std::unordered_map<std::string, Times> known_;
  std::string previous_;  ///< The previous row's date and clock, as text.
  calendar::Stamp previous_day_ = calendar::end_of_calendar;
  bool is_sub_daily_ = false;
  std::string example_;
  std::size_t example_line_ = 0;
  bool differs_ = false;  ///< Day first and month first read the example differently.
};

/// Votes on the sample, and on the whole column if that does not settle it.
calendar::DateOrder decide_date_order(const Table& table, const TimeColumns& time);

}  // namespace emmsp::io
