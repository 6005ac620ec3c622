#include "plan/runs.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace emmsp::plan {
namespace {

Run run_of(const StepAxis& axis, std::int64_t from, std::int64_t to) {
  return {static_cast<double>(from), static_cast<double>(to), axis.start_of(from),
          axis.end_of(to - 1)};
}

/// The first past step that is wanted, or 0.
std::int64_t first_step(const StepAxis& axis, const RowRule& rule) {
  if (!rule.since) return 0;
  if (*rule.since <= axis.start_of(-axis.origin())) return -axis.origin();
  if (*rule.since >= axis.start_of(0)) return 0;
  return static_cast<std::int64_t>(std::floor(axis.place_of(*rule.since)));
}

std::vector<Run> calendar_runs(const StepAxis& axis, int steps, const RowRule& rule,
                               const calendar::TimeGrid& periods) {
  const Stamp opening = axis.start_of(rule.gap), closing = axis.end_of(steps - 1);
  const Stamp earliest = std::max(rule.since.value_or(opening), axis.start_of(-axis.origin()));
  const std::int64_t under_way = periods.index_of(opening);
  std::vector<Run> runs;
  for (std::int64_t period = std::min(periods.index_of(earliest), under_way);; ++period) {
    const Stamp start = periods.at(period), end = periods.at(period + 1);
    if (period > under_way &&
        (rule.has_one_period || start >= std::min(closing, rule.until.value_or(closing))))
      return runs;
    Run run{axis.place_of(start), axis.place_of(end), start, end};
    if (rule.gap > 0) run.from = std::max<double>(run.from, rule.gap);
    if (run.to > steps) run = {run.from, 1.0 * steps, start, closing, true};
    if (run.from < run.to) runs.push_back(run);
  }
}

}  // namespace

std::vector<Run> lay_out(const StepAxis& axis, int steps, const RowRule& rule) {
  if (rule.gap >= steps) return {};
  if (rule.periods) return calendar_runs(axis, steps, rule, *rule.periods);
  const std::int64_t first = first_step(axis, rule);
  if (rule.points == 1) return step_runs(axis, rule.gap > 0 ? rule.gap : first, steps);
  std::vector<Run> runs;
  // Past runs are counted back from the origin, so that only the earliest can be short.
  const std::int64_t back = rule.points == 0 ? -first : rule.points;
  for (std::int64_t to = 0; to > first; to -= back)
    runs.push_back(run_of(axis, std::max(to - back, -axis.origin()), to));
  std::ranges::reverse(runs);
  for (std::int64_t from = rule.gap, point = from; from < steps;) {
    point += rule.points;
    const std::int64_t to =
        rule.points == 0 ? steps : std::min<std::int64_t>(axis.step_of_point(point), steps);
    if (from >= to) continue;
    runs.push_back(run_of(axis, std::exchange(from, to), to));
    runs.back().is_cut_short = runs.size() > 1 && point > to && axis.step_of_point(point) > steps;
  }
  return runs;
}

std::vector<Run> step_runs(const StepAxis& axis, std::int64_t from, std::int64_t to) {
  std::vector<Run> runs;
  runs.reserve(std::max<std::int64_t>(to - from, 0));
  for (std::int64_t step = from; step < to; ++step) runs.push_back(run_of(axis, step, step + 1));
  return runs;
}

Run whole_of(std::span<const Run> runs) {
  const Run& first = *std::ranges::find(runs, false, &Run::is_past);
  return {first.from, runs.back().to, first.start, runs.back().end, runs.back().is_cut_short};
}

Run earlier_run(const StepAxis& axis, const Run& run, std::int64_t steps) {
  const auto year_before = [&](Stamp time) {
    const calendar::Date date = calendar::date_of(time);
    return calendar::day_in_month(calendar::month_number(date) - 12, {date.day}) +
           calendar::time_of_day(time);
  };
  Run earlier{run.from - static_cast<double>(steps), run.to - static_cast<double>(steps)};
  if (steps == 0) {
    earlier = {0, 0, year_before(run.start), year_before(run.end)};
    if (earlier.start < axis.start_of(-axis.origin())) return {};
    earlier.from = axis.place_of(earlier.start);
    earlier.to = axis.place_of(earlier.end);
  }
  if (earlier.to > 0 || earlier.from < static_cast<double>(-axis.origin())) return {};
  if (steps == 0) return earlier;
  earlier.start = axis.start_of(std::llround(earlier.from));
  earlier.end = axis.end_of(std::llround(earlier.to) - 1);
  return earlier;
}

std::int64_t steps_behind(const StepAxis& shared, const StepAxis& own) {
  return std::max<std::int64_t>(std::llround(own.place_of(shared.start_of(0))), 0);
}

std::vector<Run> on_own_clock(std::span<const Run> runs, const StepAxis& shared,
                              const StepAxis& own) {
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
