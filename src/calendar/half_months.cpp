// Two points a month.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>
#include <vector>

#include "calendar/periods.hpp"
#include "calendar/time_grid.hpp"
#include "core/computed_once.hpp"

namespace emmsp::calendar {
namespace {

/// Where a day goes if it falls on a weekend.
enum class Roll { none, to_friday, to_monday };

class HalfMonths final : public PeriodCalendar {
 public:
  HalfMonths(int first_day, int second_day, Roll roll)
      : first_day_(first_day), second_day_(second_day), roll_(roll) {}

  [[nodiscard]] Stamp day_of(std::int64_t number) const override {
    const Stamp day =
        day_in_month(floor_div(number, 2), {number % 2 == 0 ? first_day_ : second_day_});
    if (roll_ == Roll::none || !is_weekend(day)) return day;
    return day + ((roll_ == Roll::to_friday ? 4 : 7) - weekday(day)) * one_day;
  }

  [[nodiscard]] std::int64_t number_of(Stamp stamp) const override {
    const Date date = date_of(stamp);
    const int second_half = std::clamp(16, first_day_ + 1, second_day_);
    const std::int64_t half = 2 * month_number(date) + (date.day >= second_half ? 1 : 0);
    if (roll_ == Roll::none) return half;
    // A day that was moved may have left its half, so the nearest point counts.
    const std::array near{half - 1, half, half + 1};
    return *std::ranges::min_element(
        near, {}, [&](std::int64_t number) { return std::abs(day_of(number) - stamp); });
  }

  /// How many stamps a holiday seems to have moved, or all of them if one does not fit even so.
  [[nodiscard]] std::size_t count_misses(std::span<const Stamp> stamps) const {
    const Stamp slack = roll_ == Roll::none ? 0 : 4 * one_day;
    std::size_t misses = 0;
    std::int64_t previous = -1;
    for (const Stamp stamp : stamps) {
      const std::int64_t number = number_of(stamp);
      const Stamp distance = std::abs(day_of(number) - round_down(stamp, one_day));
      if (distance > slack || number == std::exchange(previous, number)) return stamps.size();
      misses += distance > 0 ? 1 : 0;
    }
    return misses;
  }

 private:
  int first_day_;
  int second_day_;  ///< 31 means the month's last day.
  Roll roll_;
};

/// The usual pairs come first, since they win where too few stamps fit several.
std::vector<std::pair<int, int>> pairs_of_days() {
  std::vector<std::pair<int, int>> pairs{{1, 15}, {1, 16}, {15, 31}};
  for (int first = 1; first <= 16; ++first) {
    for (const int apart : {15, 14, 16, 13, 17})
      pairs.emplace_back(first, std::min(first + apart, 31));
  }
  return pairs;
}

}  // namespace

SharedCalendar calendar_halves() { return std::make_shared<const HalfMonths>(1, 16, Roll::none); }

SharedCalendar fit_half_months(std::span<const Stamp> stamps) {
  const std::vector<std::pair<int, int>>& pairs = computed_once<pairs_of_days>();
  SharedCalendar best;
  std::size_t fewest = stamps.size() / 5 + 1;
  for (const Roll roll : {Roll::none, Roll::to_friday, Roll::to_monday}) {
    for (const auto& [first, second] : pairs) {
      const HalfMonths halves(first, second, roll);
      const std::size_t misses = halves.count_misses(stamps);
      if (misses >= fewest) continue;
      best = std::make_shared<const HalfMonths>(halves);
      fewest = misses;
      if (misses == 0) return best;
    }
  }
  return best;
}

}  // namespace emmsp::calendar
