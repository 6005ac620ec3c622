#include "calendar/jitter.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "calendar/open_times.hpp"

namespace emmsp::calendar {
namespace {

/// Fewer stamps than this may lie near a grid by chance.
constexpr std::size_t fewest_jittered_stamps = 8;

/// The roundest time within `slack` of `time`.
Stamp roundest(Stamp time, Stamp slack) {
  for (const Stamp unit :
       {one_day, one_hour, 5 * one_minute, one_minute, 5 * one_second, one_second,
        100 * one_millisecond, 10 * one_millisecond, one_millisecond}) {
    const Stamp rounded = round_nearest(time, unit);
    if (std::abs(rounded - time) <= slack) return rounded;
  }
  return time;
}

/// Stamps in whole seconds are a second off at the least, which is much of a short step.
Stamp allowed_jitter(Stamp step) {
  return std::max(step / 10, step >= 4 * one_second ? one_second : 0);
}

}  // namespace

std::optional<Binning> fit_jittered(Stamps stamps) {
  if (stamps.size() < fewest_jittered_stamps) return std::nullopt;
  const Stamp median = median_step(stamps);
  // The median of jittered steps is itself off, so a round step nearby is tried first.
  for (const Stamp step : {roundest(median, median / 25), roundest(median, median / 1000)}) {
    if (step > 4 * one_week) break;
    std::size_t row = 1, repeats = 0;
    Stamp drift = 0;
    for (; row < stamps.size(); ++row) {
      const Stamp elapsed = stamps[row] - stamps[row - 1], whole = round_nearest(elapsed, step);
      // A time may come twice now and then, as when the clocks go back.
      if (whole == 0 && 50 * ++repeats > stamps.size()) break;
      if (std::abs(elapsed - whole) > allowed_jitter(step)) break;
      drift += elapsed - whole;
    }
    // A clock that is off by more than 1% in the long run has another step.
    const Stamp most_drift = (stamps.back() - stamps.front()) / 100 + allowed_jitter(step);
    if (row < stamps.size() || std::abs(drift) > most_drift) continue;

    std::array<Stamp, fewest_jittered_stamps> phases{};
    std::ranges::transform(stamps.last(phases.size()), phases.begin(), [&](Stamp stamp) {
      return stamp - round_nearest(stamp - stamps.back(), step);
    });
    std::ranges::sort(phases);
    const Stamp slack = std::min(allowed_jitter(step), 2 * (phases.back() - phases.front()));
    const Stamp last = roundest(phases[phases.size() / 2], slack);
    const Stamp origin = last + round_nearest(stamps.front() - last, step);
    return Binning{{{Frequency::Unit::fixed, step}, origin, {}}, step / 2};
  }
  return std::nullopt;
}

std::vector<Stamp> snap_to(const Binning& binning, Stamps stamps) {
  std::vector<Stamp> points;
  for (const Stamp stamp : stamps) {
    const Stamp point = binning.grid.at(binning.grid.index_of(stamp + binning.lead));
    if (points.empty() || points.back() != point) points.push_back(point);
  }
  return points;
}

bool are_readings(Stamps stamps) {
  if (stamps.size() < 2) return false;
  const Stamp usual = median_step(stamps);
  std::size_t even = 0;
  Stamp previous = usual;
  for (std::size_t row = 1; row < stamps.size(); ++row) {
    const Stamp step = stamps[row] - stamps[row - 1];
    // An eighth covers the lengths of months.
    const auto is_near = [&](Stamp other) {
      return std::abs(step - other) <= std::max(other / 8, allowed_jitter(other));
    };
    even += is_near(usual) || is_near(previous) ? 1 : 0;
    previous = step;
  }
  // Two sales a day at the same two times make half of the steps alike, so half is not enough.
  if (5 * even > 3 * (stamps.size() - 1)) return true;
  // Rows on every Tuesday and Thursday fill a daily grid that has closed days.
  if (auto days = fit_grid(stamps, daily)) {
    days->open = find_open_times(stamps, {*days});
    if (coverage(*days, stamps) >= 0.9) return true;
  }
  const Inference inference = infer_grid(stamps);
  return inference.regularity == Inference::Regularity::regular &&
         coverage(inference.grid, stamps) > 0.6;
}

}  // namespace emmsp::calendar
