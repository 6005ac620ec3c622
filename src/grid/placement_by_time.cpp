// The part of Placer that puts rows with times on a grid.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "core/large_pages.hpp"
#include "grid/limits.hpp"
#include "grid/placement.hpp"
#include "grid/repairs.hpp"
#include "grid/word_tally.hpp"

namespace emmsp::grid {
namespace {

constexpr double gap = std::numeric_limits<double>::quiet_NaN();

/// Whether the point after the last value is still within the cutoff.
bool ends_before(const Cutoff& cutoff, const IdRows& rows, std::size_t last_row,
                 const TimedSeries& series, std::int64_t points) {
  return !cutoff.excludes(series.timeline.time_of_point(points),
                          rows.zones.empty() ? calendar::Zone{} : rows.zones[last_row]);
}

/// Whether absent rows may be steps without a sale: many are absent, and no value is 0 or less.
/// If no two rows are adjacent, the series has a longer step and no rows are absent.
bool may_lack_zeros(std::span<const double> values, std::span<const int> counts) {
  const auto have_rows = [](int a, int b) { return a >= 0 && b >= 0; };
  return 10 * std::count(counts.begin(), counts.end(), -1) > std::ssize(counts) &&
         std::adjacent_find(counts.begin(), counts.end(), have_rows) != counts.end() &&
         std::none_of(values.begin(), values.end(), [](double value) { return value <= 0; });
}

}  // namespace

void Placer::append_by_time(const IdRows& rows, const NumberColumn& column, RowRange extent,
                            TimedSeries& series) {
  const std::size_t count = extent.end - extent.first;
  const TimedRows timed{rows.stamps.subspan(extent.first, count),
                        rows.numbers.subspan(extent.first, count)};
  const Spacing& spacing = spacing_of(timed);
  calendar::Binning binning = spacing.binning;
  if (!spacing.note.empty()) series.notes.push_back(spacing.note);
  if (binning.grid.open) note(closed_times_note(binning.grid), shared_spacing_ != nullptr, series);
  const int points = find_points(rows, extent, spacing.is_exact, binning);
  const auto set_timeline = [&] {
    series.timeline = make_timeline(rows, extent, binning.grid);
    if (spacing.is_anchored) series.timeline.anchor_at(*options_.anchor);
  };
  set_timeline();

  append_points(rows, column, extent.first, points, options_.aggregate.value_or(Aggregate::mean),
                panel_.values);
  if (!is_real(appended_values().front())) {
    options_.vocabulary.refuse(timed.numbers.front(),
                               "the first value falls on a weekend among business days; remove the "
                               "row, or add {--freq D}");
  }
  const bool wall_clock = rows.zones.empty();
  note_merged_rows(timed, std::span(points_).first(count), spacing.is_exact, wall_clock, options_,
                   series);
  if (wall_clock && options_.time_zone) blank_skipped_times(series);
  if (fills_zeros_) fill_with_zeros(series.timeline);
  if (spacing.has_finer_rows && adds_up(options_.aggregate))
    blank_partial_steps(std::span(column.sources).subspan(rows.first + extent.first, count),
                        series);
  if (const int dropped = trim_gaps(timed.numbers.front()); dropped > 0) {
    binning.grid.origin = binning.grid.at(dropped);
    for (int& point : points_) point -= dropped;
    series.partial.point -= dropped;
    set_timeline();
  }

  if (options_.aggregate == Aggregate::last && !options_.fill)
    hold_meter_readings(appended_values(), series);
  // The earlier grids are on the clock of the rows' stamps, which a timeline may have left.
  if (series.timeline.grid().origin == binning.grid.origin)
    series.earlier_grids = spacing.earlier_grids;

  const std::span<const double> placed = appended_values();
  const bool offers_zeros =
      !options_.fill && !fills_zeros_ && options_.aggregate != Aggregate::last &&
      (adds_up(options_.aggregate) ? std::count(counts_.begin(), counts_.end(), -1) > 0
                                   : may_lack_zeros(placed, counts_));
  note_gaps(placed, wall_clock && !options_.time_zone,
            offers_zeros ? "; if no row means 0, add {--fill zero}" : "", series);
  const int factor_points = std::max<int>(static_cast<int>(placed.size()),
                                          *std::max_element(points_.begin(), points_.end()) + 1);
  for (std::size_t f = 0; f < panel_.factors.size(); ++f) {
    append_points(rows, columns_.factors[f], extent.first, factor_points, Aggregate::mean,
                  panel_.factors[f]);
  }
  // The user should know if the forecast starts before the cutoff. Where rows without a value come
  // in between, the note about dropping them says so already.
  const bool notes_dropped_rows = extent.end < rows.count && columns_.factors.empty();
  if (options_.cutoff && !notes_dropped_rows &&
      ends_before(*options_.cutoff, rows, extent.end - 1, series, std::ssize(placed))) {
    series.notes.emplace_back(
        "the last value up to {--cutoff} is at {}, and the forecast starts after it",
        series.timeline.format(std::ssize(placed) - 1));
  }
}

/// The series of a table often have the same times, and then share the work of finding their step.
const Spacing& Placer::spacing_of(TimedRows rows) {
  const std::uint64_t hash =
      31 * static_cast<std::uint64_t>(rows.stamps.front()) + rows.stamps.size();
  auto& [stamps, coverage, spacing] = spacings_[hash % spacings_.size()];
  if (coverage != coverage_ || !std::ranges::equal(rows.stamps, stamps)) {
    spacing = choose_spacing(rows, columns_.has_stamps(), options_, coverage_, shared_spacing_);
    coverage = coverage_;
    stamps = rows.stamps;
  }
  return spacing;
}

/// Fills `points_`, moves the grid's origin to the first value, and gives the number of points.
int Placer::find_points(const IdRows& rows, RowRange extent, bool is_exact,
                        calendar::Binning& binning) {
  calendar::TimeGrid& grid = binning.grid;
  const auto index_of = [&](calendar::Stamp stamp) { return grid.index_of(stamp + binning.lead); };
  const bool has_closed =
      grid.open || grid.frequency.unit == calendar::Frequency::Unit::business_days;
  const auto is_closed = [&](std::size_t row) {
    return has_closed && grid.is_closed(rows.stamps[row] + binning.lead);
  };
  std::size_t first = extent.first;
  while (first + 1 < extent.end && is_closed(first)) ++first;
  grid.origin = grid.at(index_of(rows.stamps[first]));
  std::int64_t last = index_of(rows.stamps[extent.end - 1]);
  if (fills_zeros_) {
    last = std::max(last, index_of(table_end_for(rows, extent, grid.frequency)));
    if (last >= most_points(std::max(rows.count, coverage_->stamps.size()))) {
      options_.vocabulary.refuse(
          rows.numbers[extent.end - 1],
          Message("zeros from this last row to the end of the {} would pass the limit for gaps; "
                  "add {--fill past}",
                  options_.vocabulary.table_noun));
    }
  }
  const std::size_t end = columns_.factors.empty() && !fills_zeros_ ? extent.end : rows.count;
  // If every stamp is distinct and on the grid, and there are as many as points, row i is point i.
  const calendar::Stamps stamps = rows.stamps.subspan(extent.first, end - extent.first);
  if (is_exact && !shared_spacing_ && !has_closed && !fills_zeros_ && end == extent.end &&
      last + 1 == std::ssize(stamps) && std::ranges::adjacent_find(stamps) == stamps.end()) {
    reserve_large(points_, stamps.size());
    points_.resize(stamps.size());
    std::iota(points_.begin(), points_.end(), 0);
    return static_cast<int>(stamps.size());
  }
  points_.clear();
  points_.reserve(end - extent.first);
  std::int64_t point = 0;
  for (std::size_t row = extent.first; row < end; ++row) {
    const std::int64_t previous = std::max(last, std::exchange(point, index_of(rows.stamps[row])));
    // The factors' future ends at a long gap, so that one mistyped year cannot take all the memory.
    if (point > last + limits::horizon || point > previous + limits::free_points / 10) break;
    points_.push_back(is_closed(row) && row != first ? closed_point : static_cast<int>(point));
  }
  return static_cast<int>(last) + 1;
}

/// The table's latest time on this series' clock.
calendar::Stamp Placer::table_end_for(const IdRows& rows, RowRange extent,
                                      calendar::Frequency frequency) const {
  if (rows.zones.empty() || calendar::is_daily_or_coarser(frequency)) return coverage_->latest;
  const calendar::Stamp here =
      coverage_->latest_instant + rows.clock.value_or(rows.zones[extent.end - 1]).offset();
  // A series that ended before the clocks changed has an older offset, but the table's time zone.
  const bool is_local = !rows.clock && std::abs(here - coverage_->latest) <= calendar::one_hour;
  return is_local ? coverage_->latest : here;
}

/// Appends a value for each of `points`, which is NaN unless one of its rows has a real one.
void Placer::append_points(const IdRows& rows, const NumberColumn& column, std::size_t first_row,
                           int points, Aggregate how, std::vector<double>& out) {
  const std::size_t start = out.size();
  make_room(out, points);
  out.resize(start + points, gap);
  assign_large(counts_, points, -1);
  WordTally tally;
  int tallied_point = -1;
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const int point = points_[i];
    if (point < 0 || point >= points) continue;
    const std::size_t row = rows.first + first_row + i;
    counts_[point] = std::max(counts_[point], 0);
    if (!is_real(column.rows[row])) continue;
    const double merged = column.sources.empty() ? 1 : column.sources[row].count;
    const Subtotal earlier{out[start + point], static_cast<double>(counts_[point])};
    Subtotal all = combine(how, earlier, {column.rows[row], merged});
    if (!column.words.empty() && earlier.rows > 0) {
      if (std::exchange(tallied_point, point) != point) {
        tally.clear();
        tally.add(earlier.value, earlier.rows);
      }
      tally.add(column.rows[row], merged);
      all.value = tally.commonest(column.words);
    }
    out[start + point] = all.value;
    counts_[point] = static_cast<int>(all.rows);
  }
}

void Placer::fill_with_zeros(const calendar::Timeline& timeline) {
  const std::span<double> values = appended_values();
  bool has_filled = false;
  for (std::size_t point = 0; point < values.size(); ++point) {
    if (counts_[point] >= 0 || timeline.is_skipped(static_cast<std::int64_t>(point))) continue;
    values[point] = 0;
    has_filled = true;
  }
  if (!has_filled || options_.fill) return;
  panel_.add_note("steps without a row count as 0; if they were not recorded, add {--fill past}");
}

/// A sum over part of a step would look like a fall. So it is set to NaN, and trim_gaps() drops it.
void Placer::blank_partial_steps(std::span<const Sources> sources, TimedSeries& series) {
  const std::span<double> values = appended_values();
  const calendar::Timeline& timeline = series.timeline;
  const calendar::Frequency step = timeline.frequency();
  // Where an absent row means 0, a series covers all the time that the table does.
  const bool is_about_table = coverage_->are_records || fills_zeros_;
  const auto blank = [&](std::int64_t point, const char* which) {
    values[point] = gap;
    note(Message("left out the {} step, {}, which the rows cover only in part", which,
                 timeline.format(point)),
         is_about_table, series);
  };
  const std::int64_t last = std::ssize(values) - 1;
  const calendar::Stamp end =
      step.unit == calendar::Frequency::Unit::months || step.has_own_calendar()
          ? timeline.time_of_point(last + 1)
          : timeline.time_of_point(last) + calendar::usual_length(step);
  if (coverage_->starts_late(is_about_table ? coverage_->first : sources.front().first,
                             timeline.time_of_point(0)))
    blank(0, "first");
  const calendar::Stamp last_row = is_about_table ? coverage_->last : sources.back().last;
  if (coverage_->ends_early(last_row, end)) {
    const calendar::Stamp start = timeline.time_of_point(last);
    const calendar::Stamp reached =
        coverage_->early_end.value_or(last_row + calendar::usual_length(coverage_->row_step));
    const double share = static_cast<double>(reached - start) / static_cast<double>(end - start);
    if (is_real(values[last])) series.partial = {last, values[last], std::clamp(share, 0.0, 1.0)};
    blank(last, "last");
  }
  if (!is_about_table) note_short_sums(values, counts_, series);
}

/// Drops the gaps at both ends of the appended values, and gives how many there were at the start.
int Placer::trim_gaps(std::size_t first_row_number) {
  while (!appended_values().empty() && !is_real(panel_.values.back())) panel_.values.pop_back();
  if (appended_values().empty()) {
    options_.vocabulary.refuse(first_row_number,
                               "the rows cover no whole step; add a finer {--freq}");
  }
  const auto start = panel_.values.end() - std::ssize(appended_values());
  const auto dropped = std::find_if(start, panel_.values.end(), is_real) - start;
  panel_.values.erase(start, start + dropped);
  return static_cast<int>(dropped);
}

void Placer::note(Message message, bool is_about_table, TimedSeries& series) {
  if (is_about_table) return panel_.add_note(std::move(message));
  series.notes.push_back(std::move(message));
}

}  // namespace emmsp::grid
