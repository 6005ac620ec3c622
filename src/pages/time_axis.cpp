#include "pages/time_axis.hpp"

#include <numeric>

namespace emmsp::pages {
namespace {

constexpr std::size_t fewest_ticks = 3;
constexpr std::size_t most_ticks = 8;

// The positions where the first `length` characters of the stamp change. Stamps sort as text, so
// each is found by bisection.
std::vector<std::size_t> unit_starts(const grid::TimedSeries& series, std::size_t first,
                                     std::size_t last, std::size_t length) {
  const auto unit = [&](std::size_t at) { return time_text(series, at).substr(0, length); };
  std::vector<std::size_t> starts;
  for (std::size_t from = first; unit(from) != unit(last); from = starts.back()) {
    const std::string current = unit(from);
    std::size_t to = last;
    while (to - from > 1) {
      const std::size_t middle = std::midpoint(from, to);
      (unit(middle) == current ? from : to) = middle;
    }
    starts.push_back(to);
  }
  return starts;
}

std::vector<report::Tick> time_ticks(const grid::TimedSeries& series, std::size_t first,
                                     std::size_t last) {
  constexpr std::size_t hour = 13;  // Lengths within YYYY-MM-DD HH:MM:SS.ffffff
  constexpr std::size_t minute = 16;
  constexpr std::size_t all = 26;
  for (const std::size_t length : {4UL, 7UL, 10UL, hour, minute, 19UL, 21UL, 23UL, all}) {
    const std::vector<std::size_t> starts = unit_starts(series, first, last, length);
    if (starts.size() < fewest_ticks && length != all) continue;
    std::vector<report::Tick> ticks;
    const std::size_t stride = (starts.size() + most_ticks - 1) / most_ticks;
    for (std::size_t i = 0; i < starts.size(); i += stride) {
      ticks.push_back({time_place(starts[i]),
                       time_text(series, starts[i]).substr(0, length == hour ? minute : length)});
    }
    return ticks;
  }
  return {};
}

}  // namespace

report::Axis time_axis(const grid::TimedSeries& series, std::size_t first, std::size_t last) {
  if (!series.timeline.has_stamps()) return {.label = "Point", .whole = true};
  return {.ticks = time_ticks(series, first, last), .name = [&series](double at) {
            return time_text(series, static_cast<std::size_t>(at) - 1);
          }};
}

std::vector<double> time_places(std::size_t first, std::size_t count) {
  std::vector<double> places(count);
  std::iota(places.begin(), places.end(), time_place(first));
  return places;
}

}  // namespace emmsp::pages
