// Sorts the rows in place: by id, and each id's by time. Equal rows keep their order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "calendar/timeline.hpp"
#include "grid/columns.hpp"
#include "grid/options.hpp"

namespace emmsp::grid {

/// Brings each id's rows together, and releases `id_of_row`. Afterwards id i has the rows from
/// result[i] to before result[i + 1].
std::vector<std::size_t> group_by_id(Columns& columns);

/// The rows of one id, in order of time.
struct IdRows {
  std::size_t first = 0;  ///< In the columns.
  std::size_t count = 0;
  std::span<const calendar::Stamp> stamps;  ///< Empty without times, and so are the next two.
  std::span<const std::uint32_t> numbers;
  std::span<const calendar::Zone> zones;  ///< Also empty if this id's times have no offsets.
  calendar::Zone clock;                   ///< The zone in which `stamps` are local times.

  [[nodiscard]] std::span<const double> of(const NumberColumn& column) const {
    return std::span(column.rows).subspan(first, count);
  }
};

/// Sorts the rows [first, end). Times with offsets are first moved to one zone, so that they sort
/// as instants, unless they are daily readings, which follow the local clock. Throws Error if only
/// some have an offset.
IdRows sort_by_time(Columns& columns, std::size_t first, std::size_t end, const Options& options);

}  // namespace emmsp::grid
