#include "grid/coverage.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "calendar/jitter.hpp"
#include "calendar/open_times.hpp"

namespace emmsp::grid {
namespace {

using calendar::daily;
using calendar::Frequency;
using calendar::one_day;
using calendar::one_minute;
using calendar::Stamp;
using Unit = Frequency::Unit;

constexpr std::size_t watched_ids = 32;
constexpr std::size_t watched_times = 2048;

std::size_t minute_of_week(Stamp stamp) {
  return (stamp - calendar::start_of_week(stamp)) / one_minute;
}

/// The time one row earlier or later.
Stamp neighbour(Stamp stamp, const Coverage& coverage, int direction) {
  const Frequency step = coverage.row_step;
  if (const auto& periods = coverage.row_periods)
    return periods->day_of(periods->number_of(stamp) + direction);
  if (step.unit != Unit::months) return stamp + direction * calendar::usual_length(step);
  const calendar::Date date = calendar::date_of(stamp);
  return calendar::day_in_month(calendar::month_number(date) + direction * step.count, {date.day});
}

/// How far a logger's clock may be off.
Stamp jitter(Frequency step) { return calendar::is_daily_or_coarser(step) ? 0 : step.count / 16; }

bool has_usual_minute(const Coverage& coverage, Stamp from, Stamp to) {
  const Stamp end = std::min(to, from + calendar::one_week);
  for (Stamp time = calendar::round_down(from, one_minute); time < end; time += one_minute) {
    if (coverage.usual_minutes[minute_of_week(time)]) return true;
  }
  return false;
}

/// A table of a few days shows its hours, but not its days of the week.
std::bitset<minutes_a_week> usual_minutes(std::span<const std::uint32_t> rows, Stamp span) {
  std::bitset<minutes_a_week> seen;
  for (std::size_t minute = 0; minute < rows.size(); ++minute) seen[minute] = rows[minute] > 0;
  if (span < 3 * one_day) return seen.set();
  constexpr std::size_t day = minutes_a_week / 7;
  for (int days = 1; days < 7 && span < calendar::several_weeks; ++days)
    seen |= seen << day | seen >> (minutes_a_week - day);
  return seen;
}

/// Records that are dated by their week or month cover all of it.
Frequency step_of_dates(const std::vector<Stamp>& stamps) {
  const auto grid = calendar::common_grid(stamps);
  const Frequency step = grid ? grid->frequency : daily;
  const bool weekly = stamps.size() > 2 && step.count % calendar::one_week == 0;
  return step.unit == Unit::months || step.has_own_calendar() || weekly ? step : daily;
}

std::optional<Frequency> step_of_readings(calendar::Stamps stamps) {
  if (const auto step = calendar::even_step(stamps)) return step;
  const auto binning = calendar::fit_jittered(stamps);
  return binning ? calendar::even_step(calendar::snap_to(*binning, stamps)) : std::nullopt;
}

}  // namespace

bool Coverage::starts_late(Stamp first_row, Stamp start) const {
  if (late_start > start) return true;
  return neighbour(first_row, *this, -1) + jitter(row_step) >= start &&
         has_usual_minute(*this, start, first_row);
}

bool Coverage::ends_early(Stamp last_row, Stamp end) const {
  if (early_end && *early_end < end) return true;
  const Stamp next = neighbour(last_row, *this, 1);
  return next + jitter(row_step) < end && has_usual_minute(*this, next, end);
}

CoverageSurvey::CoverageSurvey(const GridOptions& options, bool has_stamps)
    : options_(options),
      has_stamps_(has_stamps),
      is_needed_((options.aggregate || options.fill == GapFill::zero) &&
                 options.frequency != Frequency{}),
      stretch_(!options.frequency ? finest_record_step
               : calendar::is_daily_or_coarser(*options.frequency)
                   ? one_day
                   : std::gcd(options.frequency->count, one_day)),
      rows_by_minute_(is_needed_ ? minutes_a_week : 0) {}

void CoverageSurvey::add(std::size_t id, Stamp time, calendar::Zone zone, std::size_t row_number,
                         bool has_value) {
  if (options_.cutoff && options_.cutoff->excludes(time, zone)) {
    goes_past_cutoff_ |= has_value;
    return;
  }
  if (!some_time_) some_time_ = time;
  if (common_step_ == 0 || (time - *some_time_) % common_step_ != 0)
    common_step_ = std::gcd(common_step_, time - *some_time_);
  if (has_value) {
    const Stamp instant = time - zone.offset();
    if (!span_) span_.emplace(), span_->first = span_->last = time, span_->latest_instant = instant;
    span_->first = std::min(span_->first, time);
    span_->last = std::max(span_->last, time);
    span_->latest_instant = std::max(span_->latest_instant, instant);
  }
  if (!has_stamps_) return;
  const auto number = static_cast<std::uint32_t>(row_number);
  RecordSpan& stretch =
      stretches_.try_emplace(calendar::floor_div(time, stretch_), RecordSpan{time, number})
          .first->second;
  if (time < stretch.earliest) stretch.earliest = time, stretch.row_number = number;
  if (has_value) stretch.values.add({time, time, 1, number});
  ++rows_by_minute_[minute_of_week(time)];
  swaps_.add(time, row_number);
  watch(id, time);
}

void CoverageSurvey::watch(std::size_t id, Stamp time) {
  while (id / watch_stride_ >= watched_ids) {
    for (std::size_t i = 1; 2 * i < watched_.size(); ++i) watched_[i] = std::move(watched_[2 * i]);
    watched_.resize((watched_.size() + 1) / 2);
    watch_stride_ *= 2;
  }
  if (id % watch_stride_ != 0) return;
  watched_.resize(std::max(watched_.size(), id / watch_stride_ + 1));
  auto& rows_at = watched_[id / watch_stride_];
  if (rows_at.size() == watched_times && time < rows_at.begin()->first) return;
  ++rows_at[time];
  if (rows_at.size() > watched_times) rows_at.erase(rows_at.begin());
}

std::optional<Coverage> CoverageSurvey::finish() const {
  if (!span_) return std::nullopt;
  Coverage coverage = *span_;
  coverage.latest = coverage.last;
  coverage.row_step.count = std::max<Stamp>(common_step_, 1);
  if (!has_stamps_) return coverage;
  swaps_.check(options_.vocabulary);
  list_stamps(coverage);
  refuse_sorted_swaps(coverage.stamps, coverage.numbers, options_.vocabulary);
  coverage.usual_minutes = usual_minutes(rows_by_minute_, coverage.last - coverage.first);
  judge_rows(coverage);
  if (coverage.are_records) {
    std::vector<RecordDay> days = list_days();
    leave_out_strays(days, coverage);
    if (common_step_ % one_day == 0) {
      coverage.row_step = step_of_dates(coverage.stamps);
      coverage.record_step = coverage.row_step;
    } else if (common_step_ % finest_record_step == 0 && one_day % common_step_ == 0) {
      coverage.record_step = Frequency{Unit::fixed, common_step_};
    }
    if (coverage.row_step == daily) find_partial_ends(days, coverage), cover_whole_days(coverage);
  }
  // Among the daily rows of many series, too, one may be misdated.
  if (!coverage.are_records && calendar::is_daily_or_coarser(coverage.row_step)) {
    std::vector<RecordDay> days = list_days();
    leave_out_strays(days, coverage);
  }
  if (coverage.row_step.has_own_calendar()) {
    if (const auto grid = calendar::common_grid(coverage.stamps))
      coverage.row_periods = grid->periods;
  }
  return coverage;
}

void CoverageSurvey::list_stamps(Coverage& coverage) const {
  std::vector<std::pair<Stamp, std::uint32_t>> rows;
  for (const auto& [index, stretch] : stretches_) {
    // Rows without values, before or after all others, do not make the table longer.
    if (index >= calendar::floor_div(coverage.first, stretch_) && stretch.earliest <= coverage.last)
      rows.emplace_back(stretch.earliest, stretch.row_number);
  }
  std::ranges::sort(rows);
  coverage.stamps.clear();
  coverage.numbers.clear();
  for (const auto& [stamp, number] : rows)
    coverage.stamps.push_back(stamp), coverage.numbers.push_back(number);
}

/// Sets `are_records` and `row_step` by a vote among the watched ids.
void CoverageSurvey::judge_rows(Coverage& coverage) const {
  std::size_t ids = 0, voters = 0, even = 0, repeating = 0;
  std::optional<Frequency> finest;
  for (const auto& rows_at : watched_) {
    ids += rows_at.empty() ? 0 : 1;
    if (rows_at.size() < 3) continue;
    ++voters;
    std::vector<Stamp> stamps;
    std::size_t repeated = 0, changes = 0;
    std::uint32_t previous = rows_at.begin()->second;
    for (const auto& [stamp, rows] : rows_at) {
      stamps.push_back(stamp);
      repeated += rows > 1 ? 1 : 0;
      changes += rows != std::exchange(previous, rows) ? 1 : 0;
    }
    // Several meters give each time the same number of rows, and sales do not.
    const auto step = 5 * changes <= stamps.size() ? step_of_readings(stamps) : std::nullopt;
    // Three sales that happen to be two days apart do not make a step of two days.
    if (!step || (step->unit == Unit::fixed && step->count > one_day &&
                  step->count % calendar::one_week != 0 && common_step_ % step->count != 0))
      continue;
    ++even;
    repeating += 10 * repeated > stamps.size() ? 1 : 0;
    if (!finest || calendar::usual_length(*step) < calendar::usual_length(*finest)) finest = step;
  }
  // Rows further apart than the step that was asked for are events on it.
  const bool is_even = finest && 10 * even >= 9 * voters && 2 * even >= ids &&
                       (!options_.frequency || calendar::usual_length(*finest) <=
                                                   calendar::usual_length(*options_.frequency));
  coverage.are_records = !is_even || 2 * repeating > even;
  coverage.row_step = is_even ? *finest : daily;
}

}  // namespace emmsp::grid
