// Sorts the rows in place: by id, and each id's by time. Equal rows keep their order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "calendar/timeline.hpp"
#include "core/threads.hpp"
#include "grid/columns.hpp"
#include "grid/options.hpp"

namespace emmsp::grid {

/// Brings each id's rows together, and releases `id_of_row`. Afterwards id i has the rows from
/// result[i] to before result[i + 1].
std::vector<std::size_t> group_by_id(Columns& columns, const Threads& threads = {});

/// The rows of one id, in order of time.
struct IdRows {
  std::size_t first = 0;  ///< In the columns.
  std::size_t count = 0;
  std::span<const calendar::Stamp> stamps;  ///< Empty without times, and so are the next two.
  std::span<const std::uint32_t> numbers;
  std::span<const calendar::Zone> zones;  ///< Also empty if this id's times have no offsets.
  /// The zone on whose clock all `stamps` are. Unset, each is its own row's local time.
  std::optional<calendar::Zone> clock;
  /// How many rows, which follow these, were left out because the clocks repeated their hour.
  std::size_t repeated = 0;

  [[nodiscard]] std::span<const double> of(const NumberColumn& column) const {
    return std::span(column.rows).subspan(first, count);
  }
};

/// Sorts the rows [first, end). Times with offsets follow the local clock if they are daily
/// readings, or if their offset changes with the clocks. Others are moved to one zone, and so sort
/// as instants. Throws Error if only some have an offset.
IdRows sort_by_time(Columns& columns, std::size_t first, std::size_t end,
                    const GridOptions& options);

}  // namespace emmsp::grid
