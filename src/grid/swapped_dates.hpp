// Finds dates whose day and month have changed places. A spreadsheet that expects the other order
// swaps them wherever it can, which is up to the 12th, and leaves the later days alone.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "calendar/infer.hpp"
#include "grid/vocabulary.hpp"

namespace emmsp::grid {

/// Watches for rows that jump back and forth in time, but run in order once they are swapped back.
class SwapDetector {
 public:
  /// Takes the rows in the order in which they were given.
  void add(calendar::Stamp time, std::size_t row_number) {
    const calendar::Stamp day = calendar::round_down(time, calendar::one_day);
    if (day != previous_.day && !is_shuffled_) add_day({day, row_number});
  }

  /// Throws Error if they were swapped.
  void check(const Vocabulary& words) const;

 private:
  struct Day {
    calendar::Stamp day = calendar::end_of_calendar;
    std::size_t row_number = 0;
  };

  void add_day(Day next);

  Day previous_;
  calendar::Stamp previous_swapped_ = 0;
  std::optional<Day> example_;  ///< The first day that a swap would change.
  /// How often the time goes back, and how often on.
  std::array<std::size_t, 2> moves_{};
  std::array<std::size_t, 2> swapped_moves_{};
  bool has_late_day_ = false;
  bool is_shuffled_ = false;  ///< The rows have no order either way, so the rest need no look.
};

/// For ascending stamps: throws Error if they are scattered, but close ranks once swapped back.
void refuse_sorted_swaps(calendar::Stamps stamps, std::span<const std::uint32_t> row_numbers,
                         const Vocabulary& words);

}  // namespace emmsp::grid
