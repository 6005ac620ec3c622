#include "grid/time_checks.hpp"

#include <algorithm>
#include <iterator>

#include "calendar/jitter.hpp"
#include "calendar/open_times.hpp"
#include "grid/limits.hpp"
#include "grid/swapped_dates.hpp"

namespace emmsp::grid {

using calendar::daily;
using calendar::Frequency;
using calendar::Stamp;
using calendar::Stamps;
using calendar::TimeGrid;

TimeChecks::TimeChecks(TimedRows rows, bool has_stamps, bool with_zeros, const GridOptions& options)
    : rows_(rows),
      has_stamps_(has_stamps),
      fills_zeros_(with_zeros),
      options_(options),
      words_(options.vocabulary),
      stamps_(rows.stamps) {
  if (std::adjacent_find(stamps_.begin(), stamps_.end()) == stamps_.end()) return;
  std::unique_copy(stamps_.begin(), stamps_.end(), std::back_inserter(distinct_));
  stamps_ = distinct_;
}

std::string TimeChecks::text(Stamp stamp) const {
  return has_stamps_ ? calendar::to_text(stamp) : std::to_string(stamp);
}

Message TimeChecks::freq_option(Frequency frequency) const {
  return Message::option("freq", calendar::abbreviate(frequency));
}

std::size_t TimeChecks::number_of_row(Stamp stamp) const {
  return rows_.numbers[std::lower_bound(rows_.stamps.begin(), rows_.stamps.end(), stamp) -
                       rows_.stamps.begin()];
}

void TimeChecks::refuse_change(const calendar::Inference& change) const {
  const Frequency before = change.grid.frequency, after = change.other;
  const bool gets_finer =
      stamps_[change.position] - stamps_[change.position - 1] < TimeGrid{before, 0, {}}.at(1);
  const Stamp stamp = stamps_[change.position];
  words_.refuse(
      number_of_row(stamp),
      Message("the step changes from {} to {} at {}; to fill the coarser part as gaps add "
              "{}, or to {} the finer part add {}{}",
              calendar::describe(before), calendar::describe(after), text(stamp),
              freq_option(gets_finer ? after : before), options_.aggregate ? "combine" : "average",
              freq_option(gets_finer ? before : after),
              options_.aggregate ? "" : ", with {--agg sum} if the values are amounts"));
}

/// A step for adding up records: a day, unless they span only hours.
Message TimeChecks::step_for_records() const {
  const bool has_days = stamps_.back() - stamps_.front() >= 3 * calendar::one_day;
  return freq_option(has_days ? daily : Frequency{Frequency::Unit::fixed, calendar::one_hour});
}

/// The first advice for times that have no step. It ends so that another can follow.
Message TimeChecks::step_advice() const {
  if (options_.aggregate) return Message("add a step such as {}; ", step_for_records());
  return Message("{} with a step such as {}; ", records_advice, step_for_records());
}

void TimeChecks::refuse_irregular(const calendar::Inference& inference) const {
  const Stamp stamp = stamps_[inference.position], before = stamps_[inference.position - 1];
  Message advice = step_advice();
  if (!adds_up(options_.aggregate))
    advice = Message("{}to put readings on a grid add {}, or ", advice,
                     freq_option(calendar::round_frequency(stamps_)));
  words_.refuse(number_of_row(stamp),
                Message("the times are irregular: {} follows {}, but the usual step is {}; "
                        "{}to take the rows as evenly spaced add {}",
                        text(stamp), text(before), calendar::describe(inference.grid.frequency),
                        advice, freq_option({})));
}

void TimeChecks::check_repeats() const {
  if (distinct_.empty() || options_.averages_any_repeats || options_.aggregate) return;
  const Stamps all = rows_.stamps;
  std::size_t repeats = 0, first = 0;
  for (std::size_t i = 1; i < all.size(); ++i) {
    if (all[i] != all[i - 1]) continue;
    const bool clock_change = has_stamps_ && (i < 2 || all[i - 2] != all[i]) &&
                              calendar::clocks_may_change(all[i], calendar::ClockChange::back);
    if (!clock_change && repeats++ == 0) first = i;
  }
  if (repeats <= all.size() / 10 || (repeats <= 2 && 3 * repeats < all.size())) return;
  const auto is_at_same_hour = [&](Stamp stamp) {
    return calendar::time_of_day(stamp - all.front()) == 0;
  };
  const bool needs_step = has_stamps_ && !options_.frequency &&
                          !std::all_of(all.begin(), all.end(), is_at_same_hour) &&
                          !calendar::even_step(stamps_);
  words_.refuse(
      rows_.numbers[first],
      Message(
          "{} is also on {}, and {} of {} rows repeat a time; {}to average them add {--agg mean}, "
          "or if they are several series, to tell them apart add {}",
          text(all[first]), words_.row(rows_.numbers[first - 1]), all.size() - distinct_.size(),
          all.size(), needs_step ? step_advice() : Message("{}; ", records_advice),
          words_.id_advice()));
}

void TimeChecks::check_records(const calendar::Binning& binning) const {
  if (options_.aggregate) return;
  const Stamps all = options_.averages_any_repeats ? stamps_ : rows_.stamps;
  const bool often_repeat = all.size() - stamps_.size() > std::max<std::size_t>(all.size() / 10, 2);
  if (all.size() < 2 || (!often_repeat && calendar::are_readings(stamps_))) return;
  const TimeGrid& grid = binning.grid;
  const auto shared = std::ranges::adjacent_find(all, [&](Stamp a, Stamp b) {
    return grid.index_of(a + binning.lead) == grid.index_of(b + binning.lead) &&
           !grid.is_closed(b + binning.lead);
  });
  if (shared == all.end()) return;
  const std::size_t first = number_of_row(shared[0]);
  words_.refuse(
      shared[0] == shared[1] ? rows_.numbers[shared - all.begin() + 1] : number_of_row(shared[1]),
      Message("this row shares a step of {} with {}, and the times are those of records, not of "
              "regular readings; to total them add {--agg sum}, to count them {--agg count}, or to "
              "average them {--agg mean}",
              calendar::describe(grid.frequency), words_.row(first)));
}

void TimeChecks::check_swapped_dates() const {
  refuse_sorted_swaps(rows_.stamps, rows_.numbers, words_);
}

void TimeChecks::refuse_week_periods() const {
  words_.refuse(rows_.numbers.front(),
                "{--freq 445} takes its periods from the rows' dates, and these are not four and "
                "five weeks apart in a regular order; date each row by its period, or "
                "choose another step");
}

/// The stamp after the longest gap.
std::int64_t TimeChecks::find_longest_gap() const {
  std::int64_t after = 1;
  for (std::int64_t i = 2; i < std::ssize(stamps_); ++i) {
    if (stamps_[i] - stamps_[i - 1] > stamps_[after] - stamps_[after - 1]) after = i;
  }
  return after;
}

std::int64_t TimeChecks::count_points(const TimeGrid& grid) const {
  return grid.index_of(stamps_.back()) - grid.index_of(stamps_.front()) + 1;
}

void TimeChecks::check_lone_time(const TimeGrid& grid, bool among_records) const {
  const std::int64_t rows = std::ssize(stamps_), points = count_points(grid);
  if (rows < (among_records ? 8 : 2)) return;
  const std::int64_t after = find_longest_gap();
  const std::int64_t hole = grid.index_of(stamps_[after]) - grid.index_of(stamps_[after - 1]);
  const bool too_large = !among_records && points > most_points(rows);
  const bool lone =
      std::min(after, rows - after) <= 2 && hole > 100 * ((points - hole) / rows) &&
      ((hole > rows && !among_records) || stamps_[after] - stamps_[after - 1] > mistyped_year);
  if (!lone && !(too_large && 2 * hole > points)) return;
  const bool later_is_odd = rows - after <= after;
  const Stamp odd = stamps_[later_is_odd ? after : after - 1],
              near = stamps_[later_is_odd ? after - 1 : after];
  words_.refuse(
      number_of_row(odd),
      Message("{} is {} {} {} the nearest other time, {}; correct or remove the row{}", text(odd),
              hole, among_records ? "days" : "steps", later_is_odd ? "after" : "before", text(near),
              too_large || among_records
                  ? ""
                  : Message(", or to fill the gap add {}", freq_option(grid.frequency))));
}

void TimeChecks::check_gaps(const TimeGrid& grid) const {
  const std::int64_t rows = std::ssize(stamps_), points = count_points(grid);
  if (points <= rows + 100) return;
  const bool too_large = points > most_points(rows);
  const bool is_meant = options_.frequency || !has_stamps_ ||
                        (fills_zeros_ && calendar::is_daily_or_coarser(grid.frequency));
  if (!too_large && is_meant) return;
  check_lone_time(grid, false);
  if (!too_large && points <= 4 * rows + 100) return;
  words_.refuse(
      number_of_row(stamps_[find_longest_gap()]),
      Message("only {} of the {} points from {} to {} have a row{}; {}to take the rows as evenly "
              "spaced add {}{}",
              rows, points, text(stamps_.front()), text(stamps_.back()),
              too_large ? ", which is past the limit for gaps" : "",
              options_.frequency || !has_stamps_ ? "" : step_advice(), freq_option({}),
              !has_stamps_ ? ""
              : too_large  ? ", or add a coarser {--freq}"
                           : Message(", or to fill the gaps add {}", freq_option(grid.frequency))));
}

std::int64_t most_points(std::size_t rows) {
  return std::clamp<std::int64_t>(limits::points_per_row * static_cast<std::int64_t>(rows),
                                  limits::free_points, limits::points);
}

}  // namespace emmsp::grid
