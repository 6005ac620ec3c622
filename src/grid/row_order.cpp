#include "grid/row_order.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <type_traits>
#include <utility>

#include "core/large_pages.hpp"
#include "core/pipeline.hpp"
#include "grid/local_time.hpp"
#include "grid/swapped_dates.hpp"

namespace emmsp::grid {
namespace {

using calendar::Stamp;
using calendar::Zone;

bool has_offset(Zone zone) { return zone.kind != Zone::Notation::none; }

void require_offsets_alike(std::span<const Zone> zones, std::span<const std::uint32_t> numbers,
                           const Vocabulary& vocabulary) {
  for (std::size_t row = 1; row < zones.size(); ++row) {
    if (has_offset(zones[row]) == has_offset(zones[0])) continue;
    vocabulary.refuse(
        numbers[row],
        Message("only one of this time and that on {} has an offset from UTC; write all alike",
                vocabulary.row(numbers[0])));
  }
}

bool are_daily_readings(std::span<const Stamp> stamps, const GridOptions& options) {
  if (options.frequency && calendar::is_daily_or_coarser(*options.frequency)) return true;
  const auto at_same_hour = [&](Stamp stamp) {
    return calendar::time_of_day(stamp - stamps.front()) == 0;
  };
  // Equal local times are not days apart: they are the hour that repeats when clocks go back.
  return stamps.front() != stamps.back() && std::all_of(stamps.begin(), stamps.end(), at_same_hour);
}

/// Puts the row at `order[i]` in place i.
void reorder(Columns& columns, const IdRows& rows, const std::vector<std::uint32_t>& order) {
  columns.for_each_column([&](auto& column) {
    const auto part = std::span(column).subspan(rows.first, rows.count);
    const std::vector unsorted(part.begin(), part.end());
    for (std::size_t row = 0; row < part.size(); ++row) part[row] = unsorted[order[row]];
  });
}

std::vector<std::uint32_t> present_order(const IdRows& rows) {
  std::vector<std::uint32_t> order(rows.count);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

void sort_rows(Columns& columns, const IdRows& rows) {
  if (std::is_sorted(rows.stamps.begin(), rows.stamps.end())) return;
  std::vector<std::uint32_t> order = present_order(rows);
  std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
    return rows.stamps[a] < rows.stamps[b];
  });
  reorder(columns, rows, order);
}

/// The number of rows up to the last that has a value.
std::size_t count_past_rows(const Columns& columns, const IdRows& rows) {
  std::size_t past = 0;
  for (const NumberColumn& column : columns.values) {
    for (std::size_t row = past; row < rows.count && !column.rows.empty(); ++row) {
      if (!std::isnan(column.rows[rows.first + row])) past = row + 1;
    }
  }
  return past;
}

/// Of an hour that comes twice, the later pass stays. A mean of both would be no real reading, and
/// the earlier pass would put the series' end before rows that it has. Rows after the `past` ones
/// displace none of those.
void leave_out_repeated_hours(Columns& columns, std::size_t past, IdRows& rows) {
  std::vector<bool> is_kept(rows.count);
  constexpr Stamp never = calendar::end_of_calendar + calendar::one_day;
  Stamp earliest_after = never, bound = never;
  for (std::size_t row = rows.count; row-- > 0;) {
    if (row + 1 < rows.count && rows.zones[row] != rows.zones[row + 1]) bound = earliest_after;
    if (row + 1 == past) earliest_after = bound = never;
    is_kept[row] =
        rows.stamps[row] < bound && (row < past || rows.zones[row] == rows.zones[past - 1] ||
                                     rows.stamps[row] > rows.stamps[past - 1]);
    earliest_after = std::min(earliest_after, rows.stamps[row]);
  }
  rows.repeated = std::count(is_kept.begin(), is_kept.end(), false);
  if (rows.repeated == 0) return;
  std::vector<std::uint32_t> order = present_order(rows);
  std::stable_partition(order.begin(), order.end(),
                        [&](std::uint32_t row) { return is_kept[row]; });
  reorder(columns, rows, order);
  rows.count -= rows.repeated;
  rows.stamps = rows.stamps.first(rows.count);
  rows.numbers = rows.numbers.first(rows.count);
  rows.zones = rows.zones.first(rows.count);
}

/// Whether rows that have not met a change of the clocks yet will follow their zone through one.
/// Readings at longer steps, such as six-hourly ones, do only if they count from the local midnight
/// and not from UTC's.
bool await_clock_changes(const IdRows& rows, std::size_t past, const GridOptions& options) {
  if (!options.time_zone || past == 0 ||
      std::ranges::count(rows.zones.first(past), rows.zones[0]) < static_cast<std::ptrdiff_t>(past))
    return false;
  if (options.aggregate || past == 1) return true;
  const Stamp step = calendar::median_step(rows.stamps.first(past));
  const Stamp local = rows.stamps[0] + rows.zones[0].offset() - rows.clock->offset();
  return step < 3 * calendar::one_hour / 2 ||
         (calendar::time_of_day(local) % step == 0 && rows.zones[0].offset() % step != 0);
}

/// Takes rows that are sorted as instants back to their local times, if their clocks change.
void follow_local_time(Columns& columns, const GridOptions& options, IdRows& rows) {
  // Only factors have future rows.
  const std::size_t past = columns.factors.empty() ? rows.count : count_past_rows(columns, rows);
  if (options.frequency == calendar::Frequency{} ||
      !(has_clock_changes(rows.stamps.first(past), rows.zones.first(past)) ||
        await_clock_changes(rows, past, options)))
    return;
  const bool has_own_points = !options.aggregate && rows.count > 1 &&
                              (!options.frequency || calendar::usual_length(*options.frequency) <=
                                                         calendar::median_step(rows.stamps));
  for (std::size_t row = 0; row < rows.count; ++row) {
    // Without a time zone, future stamps keep the last value's offset, so the factors' future rows
    // must too.
    Zone& zone = columns.zones[rows.first + row];
    if (row >= past && !options.time_zone) zone = rows.zones[past - 1];
    columns.times[rows.first + row] += zone.offset() - rows.clock->offset();
  }
  rows.clock.reset();
  if (has_own_points) leave_out_repeated_hours(columns, past, rows);
  sort_rows(columns, rows);
}

/// Fills in `starts` if each id's rows are together already, and in order of id.
bool find_starts(std::span<const std::uint32_t> id_of_row, const Threads& threads,
                 std::vector<std::size_t>& starts) {
  std::atomic<bool> is_sorted = true;
  for_blocks(threads, id_of_row.size(), 1, [&](std::size_t begin, std::size_t end) {
    const auto ids = id_of_row.first(end).subspan(begin == 0 ? 0 : begin - 1);
    if (is_sorted && !std::ranges::is_sorted(ids)) is_sorted = false;
  });
  if (!is_sorted) return false;
  for_blocks(threads, starts.size(), 64, [&](std::size_t begin, std::size_t end) {
    const auto ids = std::span(std::ranges::lower_bound(id_of_row, begin),
                               std::ranges::lower_bound(id_of_row, end));
    for (std::size_t id = begin; id < end; ++id)
      starts[id] = std::to_address(std::ranges::lower_bound(ids, id)) - id_of_row.data();
  });
  return true;
}

}  // namespace

std::vector<std::size_t> group_by_id(Columns& columns, const Threads& threads) {
  const std::vector<std::uint32_t> id_of_row = std::exchange(columns.id_of_row, {});
  std::vector<std::size_t> starts(columns.ids.size() + 1);
  if (columns.ids.parts.empty()) {
    columns.for_each_column([&](const auto& column) { starts[1] = column.size(); });
    return starts;
  }
  if (find_starts(id_of_row, threads, starts)) return starts;
  // A counting sort. Once each row has its rank within its id, threads can move any rows.
  std::vector<std::uint32_t> ranks;
  reserve_large(ranks, id_of_row.size());
  for (const std::uint32_t id : id_of_row)
    ranks.push_back(static_cast<std::uint32_t>(starts[id + 1]++));
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  const std::size_t rows = id_of_row.size();
  // One column at a time, so that only one is ever in memory twice.
  columns.for_each_column([&](auto& column) {
    std::remove_reference_t<decltype(column)> grouped;
    grow(grouped, rows);
    for_blocks(threads, rows, 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row)
        grouped[starts[id_of_row[row]] + ranks[row]] = column[row];
    });
    column = std::move(grouped);
  });
  return starts;
}

IdRows sort_by_time(Columns& columns, std::size_t first, std::size_t end,
                    const GridOptions& options) {
  IdRows rows;
  rows.first = first;
  rows.count = end - first;
  if (columns.times.empty() || rows.count == 0) return rows;
  const std::span<Stamp> stamps = std::span(columns.times).subspan(first, rows.count);
  rows.stamps = stamps;
  rows.numbers = std::span(columns.row_numbers).subspan(first, rows.count);
  // Rows that were merged have had this check already, before the merge.
  if (columns.has_stamps() && !options.aggregate && !std::ranges::is_sorted(stamps)) {
    SwapDetector swaps;
    for (std::size_t row = 0; row < rows.count; ++row) swaps.add(stamps[row], rows.numbers[row]);
    swaps.check(options.vocabulary);
  }
  if (!columns.zones.empty()) {
    const std::span<const Zone> zones = std::span(columns.zones).subspan(first, rows.count);
    require_offsets_alike(zones, rows.numbers, options.vocabulary);
    if (has_offset(zones.front())) rows.zones = zones;
  }
  if (rows.zones.empty() || are_daily_readings(stamps, options)) {
    sort_rows(columns, rows);
    return rows;
  }
  rows.clock = rows.zones.front();
  for (std::size_t row = 0; row < rows.count; ++row)
    stamps[row] += rows.clock->offset() - rows.zones[row].offset();
  sort_rows(columns, rows);
  follow_local_time(columns, options, rows);
  return rows;
}

}  // namespace emmsp::grid
