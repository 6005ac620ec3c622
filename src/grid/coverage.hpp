// What the times of a whole table show, over all its series: whether its rows are regular readings
// or irregular records, and which time it covers. One rarely sold item could not show that alone.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "calendar/timeline.hpp"
#include "grid/options.hpp"
#include "grid/record_ends.hpp"
#include "grid/swapped_dates.hpp"

namespace emmsp::grid {

inline constexpr std::size_t minutes_a_week = calendar::one_week / calendar::one_minute;

/// This is the finest step that is assumed for records when the user gives none.
inline constexpr calendar::Stamp finest_record_step = 15 * calendar::one_minute;

/// All stamps are local times.
struct Coverage {
  /// The rows mark events: they come at uneven times, or many at the same time.
  bool are_records = false;
  /// The time that one row covers. For uneven records it is a day, or the week or month that they
  /// are dated by.
  calendar::Frequency row_step;
  calendar::SharedCalendar row_periods;  ///< If that step is half months or 4-4-5 periods.
  /// The step that every time lies on, if the rows are records and it is a likely one.
  std::optional<calendar::Frequency> record_step;
  /// Where the time covered by the first row with a value starts, and that of the last.
  calendar::Stamp first = 0;
  calendar::Stamp last = 0;
  /// The first record's time if the records start well into its step, and likewise the last's.
  std::optional<calendar::Stamp> late_start;
  std::optional<calendar::Stamp> early_end;
  /// Records outside these times are strays, and are left out.
  calendar::Stamp kept_from = calendar::start_of_calendar - calendar::one_week;
  calendar::Stamp kept_to = calendar::end_of_calendar + calendar::one_week;
  std::vector<Message> notes;
  /// A time in the table's last step, and the same in UTC.
  calendar::Stamp latest = 0;
  calendar::Stamp latest_instant = 0;
  /// The earliest time in each day, or shorter step, that has a row; and that row's number.
  std::vector<calendar::Stamp> stamps;
  std::vector<std::uint32_t> numbers;
  std::bitset<minutes_a_week> usual_minutes;  ///< Those of the week that may have rows.

  /// Whether rows from `first_row` on leave out some of a step that begins at `start`.
  [[nodiscard]] bool starts_late(calendar::Stamp first_row, calendar::Stamp start) const;

  /// Whether rows up to `last_row` leave out some of a step that ends before `end`.
  [[nodiscard]] bool ends_early(calendar::Stamp last_row, calendar::Stamp end) const;
};

/// Works out the coverage from rows in any order, in memory that does not grow with their number.
class CoverageSurvey {
 public:
  CoverageSurvey(const GridOptions& options, bool has_stamps);

  /// Only sums, counts and zeros depend on the coverage, so other options need no rows.
  [[nodiscard]] bool is_needed() const { return is_needed_; }

  /// Takes every row that has a time, of every id, past the cutoff or not.
  void add(std::size_t id, calendar::Stamp time, calendar::Zone zone, std::size_t row_number,
           bool has_value);

  /// Nothing if no row had a value. Throws Error if days and months were swapped.
  [[nodiscard]] std::optional<Coverage> finish() const;

 private:
  struct RecordSpan {
    calendar::Stamp earliest = 0;
    std::uint32_t row_number = 0;  ///< The earliest row's.
    RecordDay values{};            ///< Its rows that have a value.
  };

  void watch(std::size_t id, calendar::Stamp time);
  void judge_rows(Coverage& coverage) const;
  void list_stamps(Coverage& coverage) const;
  [[nodiscard]] std::vector<RecordDay> list_days() const;
  void leave_out_strays(std::vector<RecordDay>& days, Coverage& coverage) const;
  void find_partial_ends(std::span<const RecordDay> days, Coverage& coverage) const;
  void cover_whole_days(Coverage& coverage) const;

  const GridOptions& options_;
  bool has_stamps_;
  bool is_needed_;
  calendar::Stamp stretch_;  ///< The length of what `stretches_` has an entry for.
  std::unordered_map<std::int64_t, RecordSpan> stretches_;
  std::optional<calendar::Stamp> some_time_;
  calendar::Stamp common_step_ = 0;            ///< Divides the distance between any two times.
  std::optional<Coverage> span_;               ///< Only its first and last times are set.
  std::vector<std::uint32_t> rows_by_minute_;  ///< For each minute of the week.
  SwapDetector swaps_;
  bool goes_past_cutoff_ = false;
  /// For an even spread of a few ids, their latest times and how many rows have each.
  std::vector<std::map<calendar::Stamp, std::uint32_t>> watched_;
  std::size_t watch_stride_ = 1;
};

}  // namespace emmsp::grid
