#include "calendar/open_times.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace emmsp::calendar {
namespace {

/// One step of the week.
struct WeekStep {
  std::int64_t points = 0;  ///< How often it comes between the first stamp and the last.
  std::int64_t stamps = 0;  ///< How many of those have a stamp.
  bool is_closed = false;
};

/// Closes each run of empty slots that has at least `least_points` points. Runs wrap round the end.
void close_empty_runs(std::vector<WeekStep>& slots, double least_points) {
  const auto is_empty = [](const WeekStep& slot) { return slot.stamps == 0 && !slot.is_closed; };
  const std::size_t start = std::find_if_not(slots.begin(), slots.end(), is_empty) - slots.begin();
  const auto slot = [&](std::size_t i) -> WeekStep& { return slots[(start + i) % slots.size()]; };
  for (std::size_t first = 1, end = 1; first < slots.size(); first = ++end) {
    double points = 0;
    for (; is_empty(slot(end)); ++end) points += static_cast<double>(slot(end).points);
    for (std::size_t i = first; i < end; ++i) slot(i).is_closed = points >= least_points;
  }
}

/// The same for whole groups of slots, such as all of a Sunday's.
template <class GroupOf>
void close_empty_groups(std::vector<WeekStep>& slots, std::size_t count, const GroupOf& group_of,
                        double least_points) {
  std::vector<WeekStep> groups(count);
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (slots[i].is_closed) continue;
    groups[group_of(i)].points += slots[i].points;
    groups[group_of(i)].stamps += slots[i].stamps;
  }
  close_empty_runs(groups, least_points);
  for (std::size_t i = 0; i < slots.size(); ++i)
    slots[i].is_closed |= groups[group_of(i)].is_closed;
}

/// How many points in a row must be empty to rule out chance anywhere in the week.
double points_beyond_chance(const std::vector<WeekStep>& slots) {
  // A slot's first stamp is what makes it count here, so only the further ones show the rate.
  double stamps = 0, points = 1;
  for (const WeekStep& slot : slots) {
    if (slot.stamps == 0) continue;
    stamps += static_cast<double>(slot.stamps - 1);
    points += static_cast<double>(slot.points - 1);
  }
  const double risk = 1 / (30 * static_cast<double>(slots.size()));
  return stamps == 0 ? HUGE_VAL : std::max(3.0, std::log(risk) / std::log1p(-stamps / points));
}

/// Such times are merely a longer step, as when weekly rows are put on a daily grid.
bool are_evenly_spaced(const OpenTimes& times) {
  const Stamp around = times.front() + one_week - times.back();
  return std::adjacent_find(times.begin(), times.end(),
                            [&](Stamp a, Stamp b) { return b - a != around; }) == times.end();
}

/// The share of the steps from one stamp to the next that go exactly one point on.
double share_of_single_steps(Stamps stamps, const TimeGrid& grid) {
  double single = 0;
  std::int64_t previous = grid.index_of(stamps.front());
  for (const Stamp stamp : stamps.subspan(1)) {
    const std::int64_t point = grid.index_of(stamp);
    if (point == previous + 1) ++single;
    previous = point;
  }
  return single / static_cast<double>(stamps.size() - 1);
}

}  // namespace

std::shared_ptr<const OpenTimes> find_open_times(Stamps stamps, const Binning& binning) {
  const Stamp step = binning.grid.frequency.count;
  if (binning.grid.frequency.unit != Frequency::Unit::fixed || one_day % step != 0 ||
      stamps.back() - stamps.front() < several_weeks ||
      one_week / step > std::min<std::int64_t>(200 * std::ssize(stamps), one_week / one_second))
    return nullptr;
  const auto skips = [&](Stamp a, Stamp b) { return b - a > step; };
  if (std::adjacent_find(stamps.begin(), stamps.end(), skips) == stamps.end()) return nullptr;
  const Stamp phase = time_of_day(binning.grid.origin) % step;
  const Stamp origin = start_of_week(stamps.front()) - one_week + phase;
  const auto point_of = [&](Stamp stamp) { return (stamp + binning.lead - origin) / step; };
  const std::int64_t first = point_of(stamps.front()), last = point_of(stamps.back());

  const std::int64_t per_week = one_week / step;
  std::vector<WeekStep> slots(per_week);
  for (std::int64_t point = first; point < first + per_week; ++point)
    slots[point % per_week].points = (last - point) / per_week + 1;
  std::int64_t previous = -1;
  for (const Stamp stamp : stamps) {
    const std::int64_t point = point_of(stamp);
    if (point != previous) ++slots[point % per_week].stamps;
    previous = point;
  }
  // Whole days and whole times of day go first, so that sparse rows still give days of one length.
  const double least = points_beyond_chance(slots);
  const std::size_t per_day = slots.size() / 7;
  close_empty_groups(
      slots, 7, [&](std::size_t i) { return i / per_day; }, least);
  close_empty_groups(
      slots, per_day, [&](std::size_t i) { return i % per_day; }, least);
  close_empty_runs(slots, least);

  OpenTimes times;
  for (std::int64_t i = 0; i < per_week; ++i) {
    if (!slots[i].is_closed) times.push_back(phase + i * step);
  }
  return are_evenly_spaced(times) ? nullptr : std::make_shared<const OpenTimes>(std::move(times));
}

std::shared_ptr<const OpenTimes> shifted(OpenTimes times, Stamp shift) {
  for (Stamp& time : times) time = (time + shift + one_week) % one_week;
  std::sort(times.begin(), times.end());
  return std::make_shared<const OpenTimes>(std::move(times));
}

std::optional<Frequency> even_step(Stamps stamps) {
  if (stamps.size() < 2) return std::nullopt;
  const Inference inference = infer_grid(stamps);
  if (inference.regularity == Inference::Regularity::regular) {
    TimeGrid grid = inference.grid;
    if (grid.frequency.unit == Frequency::Unit::business_days) grid.frequency = daily;
    grid.open = find_open_times(stamps, {grid});
    const double share = std::max(share_of_single_steps(stamps, grid),
                                  share_of_single_steps(stamps, inference.grid));
    return share >= 0.9 ? std::optional(grid.frequency) : std::nullopt;
  }
  const Frequency round = round_frequency(stamps);
  const Stamp step = usual_length(round);
  const Stamp slack = step / (step < one_week ? 20 : 7);
  std::size_t near = 0;
  for (std::size_t i = 1; i < stamps.size(); ++i)
    near += std::abs(stamps[i] - stamps[i - 1] - step) <= slack ? 1 : 0;
  return near >= 5 && 10 * near >= 9 * (stamps.size() - 1) ? std::optional(round) : std::nullopt;
}

}  // namespace emmsp::calendar
