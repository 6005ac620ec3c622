#include "commands/horizon.hpp"

#include <algorithm>

#include "core/limits.hpp"
#include "core/message.hpp"

namespace emmsp::commands {
namespace {

using calendar::Frequency;
using calendar::Stamp;

Stamp time_after(Stamp start, Frequency length) {
  if (length.unit == Frequency::Unit::fixed) return start + length.count;
  const calendar::Date date = calendar::date_of(start);
  return calendar::day_in_month(calendar::month_number(date) + length.count, {date.day}) +
         calendar::time_of_day(start);
}

std::int64_t count_steps(Frequency length, const calendar::Timeline& timeline, std::int64_t first) {
  const Frequency step = timeline.frequency();
  const Stamp start = timeline.number(first);
  if (step.unit == Frequency::Unit::months) {
    const std::int64_t month = calendar::month_number(calendar::date_of(start));
    const Stamp end = std::min(time_after(calendar::day_in_month(month, {}), length),
                               calendar::end_of_calendar - 1);
    return (calendar::month_number(calendar::date_of(end)) - month) / step.count;
  }
  if (step.has_own_calendar() && length.unit == Frequency::Unit::months)
    return length.count * (step.unit == Frequency::Unit::half_months ? 2 : 1);
  const Stamp width = step.unit == Frequency::Unit::fixed ? step.count : calendar::one_day;
  const Stamp end = time_after(start, length);
  // A search, because only the timeline knows which times are closed.
  std::int64_t least = 0;
  std::int64_t most = std::min<std::int64_t>(
      (end - start) / (step.has_own_calendar() ? calendar::one_week : width), limits::horizon + 1);
  while (least < most) {
    const std::int64_t count = (least + most + 1) / 2;
    if ((step.has_own_calendar() ? timeline.number(first + count)
                                 : timeline.number(first + count - 1) + width) <= end) {
      least = count;
    } else {
      most = count - 1;
    }
  }
  return least;
}

}  // namespace

int steps_within(Frequency length, const grid::TimedSeries& series) {
  const auto refusal = [&](const Message& problem) {
    return MessageError(Error::Kind::data,
                        Message("a horizon of {} {}", calendar::describe(length), problem));
  };
  if (!series.timeline.has_stamps())
    throw refusal("needs timestamps, and the series has none; give {--horizon} in points");
  const std::int64_t steps = count_steps(length, series.timeline, std::ssize(series.values));
  const std::string step = calendar::describe(series.timeline.frequency());
  if (steps < 1) {
    throw refusal(Message(
        "is shorter than the series' next step ({}); give a longer {--horizon}, or 1 for one step",
        step));
  }
  if (steps > limits::horizon) {
    throw refusal(
        Message("holds more than the limit of {} steps ({}); shorten it, or add a coarser {--freq}",
                limits::horizon, step));
  }
  return static_cast<int>(steps);
}

int steps_in_run(calendar::Frequency length, const grid::TimedSeries& series) {
  using Unit = calendar::Frequency::Unit;
  const calendar::Frequency step = series.timeline.frequency();
  const bool is_whole = step.unit == Unit::business_days
                            ? length.unit == Unit::fixed && length.count % calendar::one_week == 0
                        : step.has_own_calendar()
                            ? length.unit == Unit::months
                            : length.unit == step.unit && length.count % step.count == 0;
  if (is_whole) return steps_within(length, series);
  throw MessageError(
      Error::Kind::data,
      Message("{--summarize} needs runs of equally many points, and {} is not always the same "
              "whole number of this series' steps. Give a number of points, or another length.",
              calendar::describe(length)));
}

}  // namespace emmsp::commands
