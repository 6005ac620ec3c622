// Which columns give a row's time, and how.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "calendar/parse_time.hpp"
#include "io/detect/table.hpp"

namespace emmsp::io {

/// A column that holds one part of a time, in order of size.
enum class TimePart { year, quarter, month, week, day_of_year, day, hour, minute, second, none };

/// The part that a column's name stands for.
TimePart part_named(std::string_view name);

struct TimeColumns {
  /// What the main column holds.
  enum class Coding {
    none,
    text,     ///< Anything that calendar::parse_time() reads.
    epoch,    ///< `epoch_unit`s since 1970.
    serial,   ///< Days as spreadsheets count them.
    year,     ///< The year of a date whose other parts have columns of their own.
    week,     ///< A year and the number of a week, such as 202348.
    counter,  ///< The point's number.
  };
  /// What the hour column holds.
  enum class Clock { text, slots, hhmm, hhmmss };

  Coding coding = Coding::none;
  int main = -1;
  double epoch_unit = calendar::one_second;
  calendar::DateOrder order = calendar::DateOrder::dmy;
  std::array<int, static_cast<int>(TimePart::none)> parts{-1, -1, -1, -1, -1, -1, -1, -1, -1};
  Clock clock = Clock::slots;
  calendar::Stamp slot = calendar::one_hour;  ///< The length of a numbered part of the day.
  bool counts_from_one = false;               ///< Slot 1, or 01:00, starts at midnight.
  std::vector<Message> notes;

  [[nodiscard]] int column(TimePart part) const { return parts[static_cast<int>(part)]; }
  int& column(TimePart part) { return parts[static_cast<int>(part)]; }
  [[nodiscard]] bool has(TimePart part) const { return column(part) >= 0; }
  [[nodiscard]] bool has_stamps() const {
    return coding != Coding::none && coding != Coding::counter;
  }

  /// All the columns used, the main one first.
  [[nodiscard]] std::vector<int> used() const;
};

/// Looks for the time among `candidates`. `named` means that the user chose them with --time. All
/// are then used, and any whose names do not say which part they hold are taken as year, month, day
/// and so on, in the order given.
TimeColumns detect_time_columns(const Table& table, std::span<const int> candidates, bool named);

/// Adds the columns that give the time of day, if the dates need them.
void detect_time_of_day(const Table& table, std::span<const int> candidates, bool named,
                        TimeColumns& time);

/// For a table in which no time was found: adds a note if one of the `spare` columns looks like
/// one, and refuses it if it runs newest first. If the user asked for none, only that gets a note.
void note_unread_time(const Table& table, std::span<const int> spare, bool is_unwanted,
                      TimeColumns& time);

}  // namespace emmsp::io
