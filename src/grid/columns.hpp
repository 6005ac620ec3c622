// What goes into the grid module: a table as typed columns, with its rows in any order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "calendar/timeline.hpp"

namespace emmsp::grid {

/// The real values that were merged into one.
struct Sources {
  calendar::Stamp first = 0;  ///< Local times.
  calendar::Stamp last = 0;
  std::uint32_t count = 0;
};

struct NumberColumn {
  std::string name{};
  std::vector<double> rows{};        ///< NaN where missing.
  std::vector<Sources> sources{};    ///< For each row, once a RowMerger has run. Callers give none.
  std::vector<std::string> words{};  ///< For a factor of words, whose rows are indices into these.
};

/// The distinct ids, each listed once. An id may have several parts, such as a store and an item:
/// `parts[p][i]` is part p of id i. A table without ids has no parts, and counts as one id.
struct Ids {
  std::vector<std::vector<std::string>> parts{};

  [[nodiscard]] std::size_t size() const { return parts.empty() ? 1 : parts[0].size(); }
};

/// Each id gives one series for each value column. The columns are owned, so that they can be
/// sorted in place and released as soon as they have been used.
struct Columns {
  Ids ids{};
  std::vector<std::uint32_t> id_of_row{};  ///< Indices into `ids`; empty without ids.
  /// What the local clock showed. Without times, each row is its series' next point.
  std::vector<calendar::Stamp> times{};
  bool times_are_numbers = false;       ///< They number the points, and are not timestamps.
  std::vector<calendar::Zone> zones{};  ///< The times' offsets from UTC; empty if none has one.
  /// What messages call each row that has a time, such as its line in a file. Empty means 1, 2, 3.
  std::vector<std::uint32_t> row_numbers{};
  std::vector<NumberColumn> values{};
  std::vector<NumberColumn> factors{};

  [[nodiscard]] bool has_stamps() const { return !times.empty() && !times_are_numbers; }

  /// Calls `visit` on each vector that has an item for every row.
  template <class Visit>
  void for_each_column(const Visit& visit) {
    const auto if_present = [&](auto& column) {
      if (!column.empty()) visit(column);
    };
    if_present(id_of_row);
    if_present(times);
    if_present(zones);
    if_present(row_numbers);
    for (NumberColumn& column : values) if_present(column.rows), if_present(column.sources);
    for (NumberColumn& column : factors) if_present(column.rows), if_present(column.sources);
  }
};

}  // namespace emmsp::grid
