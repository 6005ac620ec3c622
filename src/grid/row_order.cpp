#include "grid/row_order.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <type_traits>
#include <utility>

namespace emmsp::grid {
namespace {

using calendar::Stamp;
using calendar::Zone;

bool has_offset(Zone zone) { return zone.kind != Zone::Kind::none; }

void require_offsets_alike(std::span<const Zone> zones, std::span<const std::uint32_t> numbers,
                           const Vocabulary& vocabulary) {
  for (std::size_t row = 1; row < zones.size(); ++row) {
    if (has_offset(zones[row]) == has_offset(zones[0])) continue;
    vocabulary.refuse(
        numbers[row],
        fmt::format("only one of this time and that on {} has an offset from UTC; write all alike",
                    vocabulary.row(numbers[0])));
  }
}

bool are_daily_readings(std::span<const Stamp> stamps, const Options& options) {
  if (options.frequency && calendar::is_daily_or_coarser(*options.frequency)) return true;
  const auto at_same_hour = [&](Stamp stamp) {
    return calendar::time_of_day(stamp - stamps.front()) == 0;
  };
  // Equal local times are not days apart: they are the hour that repeats when clocks go back.
  return stamps.front() != stamps.back() && std::all_of(stamps.begin(), stamps.end(), at_same_hour);
}

}  // namespace

std::vector<std::size_t> group_by_id(Columns& columns) {
  const std::vector<std::uint32_t> id_of_row = std::exchange(columns.id_of_row, {});
  std::vector<std::size_t> starts(columns.ids.size() + 1);
  if (columns.ids.parts.empty()) {
    columns.for_each_column([&](const auto& column) { starts[1] = column.size(); });
    return starts;
  }
  for (const std::uint32_t id : id_of_row) ++starts[id + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  if (std::is_sorted(id_of_row.begin(), id_of_row.end())) return starts;
  // A counting sort, one column at a time, so that only one is ever in memory twice.
  columns.for_each_column([&](auto& column) {
    std::remove_reference_t<decltype(column)> grouped(column.size());
    std::vector<std::size_t> next = starts;
    for (std::size_t row = 0; row < column.size(); ++row)
      grouped[next[id_of_row[row]]++] = column[row];
    column = std::move(grouped);
  });
  return starts;
}

IdRows sort_by_time(Columns& columns, std::size_t first, std::size_t end, const Options& options) {
  IdRows rows;
  rows.first = first;
  rows.count = end - first;
  if (columns.times.empty() || rows.count == 0) return rows;
  const std::span<Stamp> stamps = std::span(columns.times).subspan(first, rows.count);
  rows.stamps = stamps;
  rows.numbers = std::span(columns.row_numbers).subspan(first, rows.count);
  if (!columns.zones.empty()) {
    const std::span<const Zone> zones = std::span(columns.zones).subspan(first, rows.count);
    require_offsets_alike(zones, rows.numbers, options.vocabulary);
    rows.clock = zones.front();
    if (has_offset(rows.clock)) rows.zones = zones;
  }
  if (!rows.zones.empty() && !are_daily_readings(stamps, options)) {
    for (std::size_t row = 0; row < rows.count; ++row)
      stamps[row] += rows.clock.offset() - rows.zones[row].offset();
  }
  if (std::is_sorted(stamps.begin(), stamps.end())) return rows;

  std::vector<std::uint32_t> order(rows.count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::uint32_t a, std::uint32_t b) { return stamps[a] < stamps[b]; });
  columns.for_each_column([&](auto& column) {
    const auto part = std::span(column).subspan(first, rows.count);
    const std::vector unsorted(part.begin(), part.end());
    for (std::size_t row = 0; row < part.size(); ++row) part[row] = unsorted[order[row]];
  });
  return rows;
}

}  // namespace emmsp::grid
