#include "commands/horizon.hpp"

#include <algorithm>
#include <cmath>

#include "calendar/parse_time.hpp"
#include "core/limits.hpp"
#include "core/message.hpp"
#include "core/setting.hpp"
#include "core/wording.hpp"
#include "core/words.hpp"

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

std::optional<calendar::ParsedTime> parse_option_time(const std::string& text,
                                                      const Settings& settings) {
  using calendar::DateOrder;
  const std::string& order = settings.read.date_order;
  const auto time = calendar::parse_time(trim(text), order == "mdy"   ? DateOrder::mdy
                                                     : order == "ymd" ? DateOrder::ymd
                                                                      : DateOrder::dmy);
  return time && time->ordered && order.empty() ? std::nullopt : time;
}

[[noreturn]] void refuse_time(Error::Kind kind, std::string_view option, const std::string& text,
                              const char* wanted) {
  throw MessageError(
      kind, Message("{} takes {}, not {}", Message::option(option), Message(wanted), cite(text)));
}

constexpr const char* some_time = "a time such as 2025-06 or '2025-06-30 13:00'";

/// The start and the end of what a time names on a series' clock: all of a month, or of a day.
std::pair<Stamp, Stamp> span_named(std::string_view option, const std::string& text,
                                   const Settings& settings, const calendar::Timeline& timeline) {
  if (!timeline.has_stamps()) {
    const auto number = number_from<int>(text);
    if (!number)
      refuse_time(Error::Kind::data, option, text, "a point's number without timestamps");
    return {*number, Stamp{1} + *number};
  }
  const auto time = parse_option_time(text, settings);
  if (!time) refuse_time(Error::Kind::data, option, text, some_time);
  const Stamp start = timeline.on_own_clock(time->local, time->zone);
  if (time->precision == calendar::ParsedTime::Precision::clock) return {start, start + 1};
  return {start,
          time_after(start, calendar::named_span(time->precision).value_or(calendar::daily))};
}

void require_steps_within(const calendar::TimeGrid& periods, const calendar::Timeline& timeline) {
  if (!timeline.has_stamps()) {
    throw MessageError(Error::Kind::data,
                       "a calendar period in {--summarize} needs timestamps, and the series has "
                       "none; give a number of points");
  }
  if (calendar::usual_length(timeline.frequency()) <= calendar::usual_length(periods.frequency))
    return;
  throw MessageError(
      Error::Kind::data,
      Message(
          "the period of {--summarize} is shorter than the series' step ({}); give a longer one",
          calendar::describe(timeline.frequency())));
}

int points_in_longest(Frequency period, Frequency step) {
  if (step.unit == Frequency::Unit::months && period.count % step.count == 0)
    return static_cast<int>(period.count / step.count);
  const Stamp longest =
      period.unit == Frequency::Unit::months ? period.count * 31 * calendar::one_day : period.count;
  const Stamp length = calendar::usual_length(step);
  return static_cast<int>(std::min<Stamp>((longest + length - 1) / length, limits::horizon + 1));
}

}  // namespace

void validate_time(std::string_view option, const std::string& text, const Settings& settings) {
  if (!text.empty() && !number_from<int>(text) && !parse_option_time(text, settings))
    refuse_time(Error::Kind::usage, option, text, some_time);
}

std::optional<calendar::TimeGrid> summary_periods(const Settings& settings) {
  const std::string& word = settings.plan.period;
  if (word.empty()) return std::nullopt;
  constexpr Stamp long_ago = calendar::start_of_calendar + 366 * calendar::one_day;
  if (const auto anchor = calendar::parse_anchor(word)) return anchor->grid_from(long_ago);
  const Frequency step = calendar::parse_frequency(word).value_or(calendar::daily);
  if (step == calendar::daily) return calendar::TimeGrid{step, long_ago, {}};
  // Weeks and years that --freq has anchored stay so.
  const auto of_rows = calendar::parse_anchor(settings.read.freq);
  int first = of_rows && of_rows->step.unit == step.unit ? of_rows->first : 0;
  if (step.unit == Frequency::Unit::months && settings.plan.year_start != 0)
    first = settings.plan.year_start - 1;
  return calendar::Anchor{step, first}.grid_from(long_ago);
}

plan::RowRule row_rule(const Settings& settings, const grid::TimedSeries& series) {
  const PlanOptions& plan = settings.plan;
  plan::RowRule rule{.points = !plan.statistic ? 1
                               : settings.summary_length
                                   ? steps_in_run(*settings.summary_length, series)
                                   : plan.summary_points,
                     .periods = summary_periods(settings),
                     .gap = plan.gap_length ? steps_within(*plan.gap_length, series) : plan.gap};
  if (rule.periods) require_steps_within(*rule.periods, series.timeline);
  if (!plan.since.empty())
    rule.since = span_named("since", plan.since, settings, series.timeline).first;
  if (!plan.until.empty())
    rule.until = span_named("until", plan.until, settings, series.timeline).second;
  rule.has_one_period = rule.periods && !rule.until && !settings.given.contains("horizon");
  return rule;
}

int points_to_end(const Settings& settings, const grid::TimedSeries& series) {
  const plan::RowRule rule = row_rule(settings, series);
  const plan::StepAxis axis(series.timeline, std::ssize(series.values));
  Stamp end = 0;
  if (rule.until) {
    end = *rule.until;
  } else if (!rule.periods || !rule.has_one_period) {
    return 0;
  } else if (settings.is_backtest) {
    return rule.gap + points_in_longest(rule.periods->frequency, series.timeline.frequency());
  } else {
    end = rule.periods->at(rule.periods->index_of(axis.start_of(0)) + 1);
  }
  if (end <= axis.start_of(0)) {
    throw MessageError(Error::Kind::data,
                       Message("the values reach {}, so nothing is left to forecast; give a later "
                               "{--until}, or add {--cutoff}",
                               series.timeline.format(axis.origin() - 1)));
  }
  const double points = std::ceil(axis.place_of(end));
  if (points <= limits::horizon) return static_cast<int>(points);
  throw MessageError(
      Error::Kind::data,
      Message("the horizon holds more than the limit of {} steps; shorten it, or add "
              "a coarser {--freq}",
              limits::horizon));
}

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
      Message("{--summarize} needs the same number of points in each row, and {} is not always the "
              "same "
              "whole number of this series' steps. Give a number of points, or another length.",
              calendar::describe(length)));
}

}  // namespace emmsp::commands
