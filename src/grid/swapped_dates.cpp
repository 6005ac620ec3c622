#include "grid/swapped_dates.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

#include "calendar/timeline.hpp"

namespace emmsp::grid {
namespace {

using calendar::Stamp;

/// Fewer days than this may fall into order by chance.
constexpr std::size_t fewest_swapped_days = 14;

/// Nothing for a day after the 12th.
std::optional<Stamp> with_day_as_month(Stamp day) {
  const calendar::Date date = calendar::date_of(day);
  return calendar::midnight({date.year, date.day, date.month});
}

/// Counts the gaps that are longer than a long weekend.
std::size_t count_long_gaps(calendar::Stamps stamps) {
  std::size_t gaps = 0;
  for (std::size_t i = 1; i < stamps.size(); ++i)
    gaps += stamps[i] - stamps[i - 1] > 4 * calendar::one_day ? 1 : 0;
  return gaps;
}

[[noreturn]] void refuse_swapped(Stamp day, std::size_t row_number, const Vocabulary& words) {
  words.refuse(
      row_number,
      Message("{} seems to mean {}: the dates follow each other only if day and month "
              "are swapped up to the 12th, as by a spreadsheet that expects the other "
              "order; export the dates again, or import them as text",
              calendar::to_text(day), calendar::to_text(with_day_as_month(day).value_or(day))));
}

}  // namespace

void SwapDetector::add_day(Day next) {
  const std::optional<Stamp> other = with_day_as_month(next.day);
  const Stamp swapped = other.value_or(next.day);
  has_late_day_ |= !other;
  if (!example_ && swapped != next.day) example_ = next;
  if (previous_.row_number != 0) {
    ++moves_[next.day > previous_.day ? 1 : 0];
    ++swapped_moves_[swapped > previous_swapped_ ? 1 : 0];
  }
  previous_ = next;
  previous_swapped_ = swapped;
  const std::size_t breaks = std::ranges::min(swapped_moves_);
  is_shuffled_ = breaks > 100 && breaks >= std::ranges::min(moves_);
}

void SwapDetector::check(const Vocabulary& words) const {
  // Rows may run either way, and start again with each series.
  if (example_ && has_late_day_ && moves_[0] + moves_[1] >= fewest_swapped_days &&
      4 * std::ranges::min(swapped_moves_) < std::ranges::min(moves_))
    refuse_swapped(example_->day, example_->row_number, words);
}

void refuse_sorted_swaps(calendar::Stamps stamps, std::span<const std::uint32_t> row_numbers,
                         const Vocabulary& words) {
  // Weekly and coarser stamps have long gaps anyway.
  const std::size_t gaps = count_long_gaps(stamps);
  if (gaps < 2 || 2 * gaps > stamps.size()) return;
  std::vector<Stamp> swapped;
  std::size_t late_days = 0, example = 0;
  Stamp previous = calendar::end_of_calendar, farthest = 0;
  for (std::size_t row = 0; row < stamps.size(); ++row) {
    const Stamp day = calendar::round_down(stamps[row], calendar::one_day);
    if (day == std::exchange(previous, day)) continue;
    const std::optional<Stamp> other = with_day_as_month(day);
    swapped.push_back(other.value_or(day));
    late_days += other ? 0 : 1;
    if (const Stamp distance = std::abs(swapped.back() - day); distance > farthest)
      farthest = distance, example = row;
  }
  std::ranges::sort(swapped);
  // In a whole year of dates, swapping days and months only moves the gaps. So a swap counts only
  // if it also shortens the span of the dates.
  const Stamp saved = stamps.back() - stamps.front() - (swapped.back() - swapped.front());
  if (swapped.size() >= fewest_swapped_days && 3 * late_days >= swapped.size() &&
      saved >= 20 * calendar::one_day && 4 * count_long_gaps(swapped) <= gaps)
    refuse_swapped(calendar::round_down(stamps[example], calendar::one_day), row_numbers[example],
                   words);
}

}  // namespace emmsp::grid
