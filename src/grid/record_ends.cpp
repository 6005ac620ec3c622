#include "grid/record_ends.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>

namespace emmsp::grid {
namespace {

using calendar::one_day;
using calendar::one_minute;
using calendar::Stamp;

/// Fewer days than this do not show how far apart days with records usually are.
constexpr std::size_t fewest_record_days = 8;

/// More days than this at one end are a stretch of real records.
constexpr std::size_t most_stray_days = 3;

/// How often chance alone may make a whole day look cut short.
constexpr double false_alarms = 0.002;

template <class Value>
Value quantile_of(std::vector<Value> values, std::size_t percent) {
  const auto place =
      values.begin() + static_cast<std::ptrdiff_t>((values.size() - 1) * percent / 100);
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

std::int64_t days_between(const RecordDay& a, const RecordDay& b) {
  return std::abs(calendar::floor_div(a.first, one_day) - calendar::floor_div(b.first, one_day));
}

}  // namespace

std::size_t count_stray_days(std::span<const RecordDay> days, RecordEnd end, bool are_records) {
  const auto from_end = [&](std::size_t i) -> const RecordDay& {
    return days[end == RecordEnd::first ? i : days.size() - 1 - i];
  };
  std::size_t strays = 0, records = 0;
  for (std::size_t count = 1; count <= most_stray_days && count + fewest_record_days <= days.size();
       ++count) {
    records += from_end(count - 1).records;
    const std::int64_t distance = days_between(from_end(count - 1), from_end(count));
    if (distance < 2) continue;
    std::vector<std::int64_t> distances;
    std::vector<std::size_t> sizes;
    for (std::size_t i = count; i + 1 < days.size(); ++i) {
      distances.push_back(days_between(from_end(i), from_end(i + 1)));
      sizes.push_back(from_end(i).records);
    }
    // Sales that start slowly or die out are real, so the days next to the gap must be usual ones.
    const std::int64_t near_distance = *std::max_element(distances.begin(), distances.begin() + 2);
    const std::size_t near_size = quantile_of<std::size_t>({sizes.begin(), sizes.begin() + 5}, 50);
    const std::int64_t long_distance =
        std::max(near_distance, quantile_of(std::move(distances), 95));
    const std::size_t usual_size = quantile_of(std::move(sizes), 50);
    if (2 * near_size < usual_size) continue;
    // After a closure, days are as busy as before. Where days have few records anyway, only the
    // length of the gap tells. Zeros long ago matter little, so the start needs a long gap too.
    const bool are_few = 5 * records <= usual_size, is_far = distance > 3 * long_distance;
    if (are_few ? is_far || (end == RecordEnd::last && distance > long_distance)
                : are_records && records <= 2 && is_far)
      strays = count;
  }
  return strays;
}

bool is_cut_short(std::span<const RecordDay> days, std::span<const std::uint32_t> by_minute,
                  RecordEnd end, Stamp step, double least_share) {
  const bool is_last = end == RecordEnd::last;
  const Stamp edge = is_last ? days.back().last : days.front().first;
  const std::span<const RecordDay> others = days.subspan(is_last ? 0 : 1, days.size() - 1);
  // Shops close earlier on some days of the week, so the same weekday is the better guide.
  const auto is_same_weekday = [&](const RecordDay& day) {
    return calendar::weekday(day.first) == calendar::weekday(edge);
  };
  const bool by_weekday = std::ranges::count_if(others, is_same_weekday) >= 2;
  const Stamp clock = calendar::time_of_day(edge);
  const auto is_longer = [&](const RecordDay& day) {
    return is_last ? calendar::time_of_day(day.last) > clock
                   : calendar::time_of_day(day.first) < clock;
  };
  double peers = 0, longer = 0;
  for (const RecordDay& day : others) {
    if (by_weekday && !is_same_weekday(day)) continue;
    ++peers;
    longer += is_longer(day) ? 1 : 0;
  }
  if (peers < 2 || longer < 0.8 * peers) return false;

  const auto records_in = [&](Stamp from, Stamp to) {
    double sum = 0;
    for (int weekday = 0; weekday < 7; ++weekday) {
      if (by_weekday && weekday != calendar::weekday(edge)) continue;
      const auto day = by_minute.begin() + weekday * (one_day / one_minute);
      sum = std::accumulate(day + from / one_minute, day + std::max(from, to) / one_minute, sum);
    }
    return sum;
  };
  const Stamp start = calendar::round_down(clock, step);
  const double missed =
      is_last ? records_in(clock + one_minute, start + step) : records_in(start, clock);
  const double usual = records_in(start, start + step);
  // Where days have few records, only the times at which all others began or ended can tell.
  if (step == one_day && others.size() >= 60 && 2 * missed >= usual &&
      std::ranges::all_of(others, is_longer))
    return true;
  // If this day were like its peers, each of those records could as well have fallen on it.
  return std::pow(peers / (peers + 1), missed) <= false_alarms && missed >= least_share * usual;
}

}  // namespace emmsp::grid
