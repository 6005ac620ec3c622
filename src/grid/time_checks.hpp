// Refuses times that make no regular series, and says which option would settle it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "calendar/infer.hpp"
#include "grid/options.hpp"

namespace emmsp::grid {

/// A series' rows in order of time, from its first value to its last.
struct TimedRows {
  calendar::Stamps stamps;                 ///< May repeat.
  std::span<const std::uint32_t> numbers;  ///< For messages.
};

/// A lone time that is this far from all others most likely has the wrong year.
inline constexpr calendar::Stamp mistyped_year = 300 * calendar::one_day;

class TimeChecks {
 public:
  TimeChecks(TimedRows rows, bool has_stamps, bool with_zeros, const GridOptions& options);

  [[nodiscard]] calendar::Stamps distinct_stamps() const { return stamps_; }
  [[nodiscard]] bool has_repeats() const { return !distinct_.empty(); }

  /// A few repeated times are slips or clock changes. Many mean records, or series that are mixed.
  void check_repeats() const;

  /// Without an aggregate, only readings are averaged into steps. The mean of sales is seldom
  /// meant.
  void check_records(const calendar::Binning& binning) const;

  /// Refuses dates that were sorted after their days and months were swapped.
  void check_swapped_dates() const;

  /// Refuses a series that would be mostly gaps, before its points take any memory.
  void check_gaps(const calendar::TimeGrid& grid) const;

  /// One or two rows far from all others most likely have a mistyped date.
  void check_lone_time(const calendar::TimeGrid& grid, bool among_records) const;

  [[noreturn]] void refuse_week_periods() const;
  [[noreturn]] void refuse_change(const calendar::Inference& change) const;
  [[noreturn]] void refuse_irregular(const calendar::Inference& inference) const;

 private:
  [[nodiscard]] std::string text(calendar::Stamp stamp) const;
  [[nodiscard]] Message freq_option(calendar::Frequency frequency) const;
  [[nodiscard]] std::size_t number_of_row(calendar::Stamp stamp) const;
  [[nodiscard]] Message step_for_records() const;
  [[nodiscard]] Message step_advice() const;
  [[nodiscard]] std::int64_t find_longest_gap() const;
  [[nodiscard]] std::int64_t count_points(const calendar::TimeGrid& grid) const;

  TimedRows rows_;
  bool has_stamps_;
  bool fills_zeros_;
  const GridOptions& options_;
  const Vocabulary& words_;
  std::vector<calendar::Stamp> distinct_;  ///< Empty if no stamp repeats.
  calendar::Stamps stamps_;                ///< Without repeats.
};

/// The most points that a series may have for this many rows.
std::int64_t most_points(std::size_t rows);

}  // namespace emmsp::grid
