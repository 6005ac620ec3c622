#include "plan/runs.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace emmsp::plan {
namespace {

Run run_of(const Clock& clock, std::int64_t from, std::int64_t to) {
  return {static_cast<double>(from), static_cast<double>(to), clock.start_of(from),
          clock.end_of(to - 1)};
}

/// The first past step that is wanted, or 0.
std::int64_t first_step(const Clock& clock, const RowRule& rule) {
  if (!rule.since) return 0;
  if (*rule.since <= clock.start_of(-clock.origin())) return -clock.origin();
  if (*rule.since >= clock.start_of(0)) return 0;
  return static_cast<std::int64_t>(std::floor(clock.place_of(*rule.since)));
}

std::vector<Run> calendar_runs(const Clock& clock, int steps, const RowRule& rule,
                               const calendar::TimeGrid& periods) {
  const Stamp opening = clock.start_of(rule.gap), closing = clock.end_of(steps - 1);
  const Stamp earliest = std::max(rule.since.value_or(opening), clock.start_of(-clock.origin()));
  const std::int64_t under_way = periods.index_of(opening);
  std::vector<Run> runs;
  for (std::int64_t period = std::min(periods.index_of(earliest), under_way);; ++period) {
    const Stamp start = periods.at(period), end = periods.at(period + 1);
    if (period > under_way &&
        (rule.has_one_period || start >= std::min(closing, rule.until.value_or(closing))))
      return runs;
    Run run{clock.place_of(start), clock.place_of(end), start, end};
    if (rule.gap > 0) run.from = std::max<double>(run.from, rule.gap);
    if (run.to > steps) run = {run.from, 1.0 * steps, start, closing, true};
    if (run.from < run.to) runs.push_back(run);
  }
}

}  // namespace

std::vector<Run> lay_out(const Clock& clock, int steps, const RowRule& rule) {
  if (rule.gap >= steps) return {};
  if (rule.periods) return calendar_runs(clock, steps, rule, *rule.periods);
  const std::int64_t first = first_step(clock, rule);
  if (rule.points == 1) return step_runs(clock, rule.gap > 0 ? rule.gap : first, steps);
  std::vector<Run> runs;
  // Past runs are counted back from the origin, so that only the earliest can be short.
  const std::int64_t back = rule.points == 0 ? -first : rule.points;
  for (std::int64_t to = 0; to > first; to -= back)
    runs.push_back(run_of(clock, std::max(to - back, -clock.origin()), to));
  std::ranges::reverse(runs);
  for (std::int64_t from = rule.gap, point = from; from < steps;) {
    point += rule.points;
    const std::int64_t to =
        rule.points == 0 ? steps : std::min<std::int64_t>(clock.step_of_point(point), steps);
    if (from >= to) continue;
    runs.push_back(run_of(clock, std::exchange(from, to), to));
    runs.back().is_cut_short = runs.size() > 1 && point > to && clock.step_of_point(point) > steps;
  }
  return runs;
}

std::vector<Run> step_runs(const Clock& clock, std::int64_t from, std::int64_t to) {
  std::vector<Run> runs;
  runs.reserve(std::max<std::int64_t>(to - from, 0));
  for (std::int64_t step = from; step < to; ++step) runs.push_back(run_of(clock, step, step + 1));
  return runs;
}

Run whole_of(std::span<const Run> runs) {
  const Run& first = *std::ranges::find(runs, false, &Run::is_past);
  return {first.from, runs.back().to, first.start, runs.back().end, runs.back().is_cut_short};
}

Run earlier_run(const Clock& clock, const Run& run, std::int64_t steps) {
  const auto year_before = [&](Stamp time) {
    const calendar::Date date = calendar::date_of(time);
    return calendar::day_in_month(calendar::month_number(date) - 12, {date.day}) +
           calendar::time_of_day(time);
  };
  Run earlier{run.from - static_cast<double>(steps), run.to - static_cast<double>(steps)};
  if (steps == 0) {
    earlier = {0, 0, year_before(run.start), year_before(run.end)};
    if (earlier.start < clock.start_of(-clock.origin())) return {};
    earlier.from = clock.place_of(earlier.start);
    earlier.to = clock.place_of(earlier.end);
  }
  if (earlier.to > 0 || earlier.from < static_cast<double>(-clock.origin())) return {};
  if (steps == 0) return earlier;
  earlier.start = clock.start_of(std::llround(earlier.from));
  earlier.end = clock.end_of(std::llround(earlier.to) - 1);
  return earlier;
}

std::int64_t steps_behind(const Clock& shared, const Clock& own) {
  return std::max<std::int64_t>(std::llround(own.place_of(shared.start_of(0))), 0);
}

std::vector<Run> on_own_clock(std::span<const Run> runs, const Clock& shared, const Clock& own) {
  const bool is_shifted = have_same_steps(shared.timeline(), own.timeline());
  const auto behind = static_cast<double>(steps_behind(shared, own));
  std::vector<Run> moved(runs.begin(), runs.end());
  for (Run& run : moved) {
    if (run.from == run.to) continue;
    // A past run takes none of the steps that are forecast to catch up.
    const double last = run.is_past() ? 0 : INFINITY;
    run.from = std::min(is_shifted ? run.from + behind : own.place_of(run.start), last);
    run.to = std::min(is_shifted ? run.to + behind : own.place_of(run.end), last);
  }
  return moved;
}

}  // namespace emmsp::plan
