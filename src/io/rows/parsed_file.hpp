// What the full pass over a file gives: typed columns for the grid module, and what it found out.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "calendar/parse_time.hpp"
#include "core/large_pages.hpp"
#include "grid/columns.hpp"
#include "grid/coverage.hpp"
#include "grid/options.hpp"
#include "io/base/factor_roles.hpp"
#include "io/base/options.hpp"

namespace emmsp::io {

/// Whether the series at a position of the file's list is to be read.
using Wanted = std::function<bool(std::size_t)>;

/// The first cell or row that could not be read, wherever that spoils only some series.
struct Faults {
  std::map<std::size_t, Message> of_id;  ///< Each spoils all the series of an id.
  /// By id and column, where the factors are counted after the value columns.
  std::map<std::pair<std::size_t, std::size_t>, Message> of_column;

  /// The fault that spoils the series of one id and value column, or nothing.
  [[nodiscard]] Message find(std::size_t id, std::size_t column, std::size_t value_columns) const {
    if (const auto found = of_id.find(id); found != of_id.end()) return found->second;
    auto found = of_column.find({id, column});
    if (found == of_column.end()) found = of_column.lower_bound({id, value_columns});
    return found != of_column.end() && found->first.first == id ? found->second : "";
  }
};

struct ParsedFile {
  grid::Columns columns;  ///< Every id, but only the rows of the wanted series.
  grid::GridOptions options;
  std::optional<grid::Coverage> coverage;
  std::vector<std::size_t> rows_of_id;  ///< In the file, whether they were kept or not.
  std::vector<std::string> id_columns;  ///< Their names.
  std::string time_column;              ///< Its name, or that of the first of several.
  std::vector<FactorRole> factor_roles;
  bool has_short_years = false;  ///< The times leave out the century.
  Faults faults;
  std::vector<Message> notes;
  std::vector<Fact> facts;

  /// Without this the columns would grow by doubling, which copies them and needs twice the memory.
  /// A table without ids fills only the value columns that are wanted.
  void reserve(std::size_t rows, bool has_times, const Wanted& is_wanted) {
    constexpr std::size_t most_cells = 50'000'000;
    rows = std::min(rows, most_cells / (columns.values.size() + columns.factors.size() + 2));
    const bool has_ids = !columns.ids.parts.empty();
    if (has_ids) reserve_large(columns.id_of_row, rows);
    if (has_times) reserve_large(columns.times, rows), reserve_large(columns.row_numbers, rows);
    for (std::size_t slot = 0; slot < columns.values.size(); ++slot) {
      if (has_ids || is_wanted(slot)) reserve_large(columns.values[slot].rows, rows);
    }
    for (grid::NumberColumn& factor : columns.factors) reserve_large(factor.rows, rows);
  }

  void add_time(const calendar::ParsedTime& time, std::size_t line) {
    if (time.zone.kind != calendar::Zone::Notation::none || !columns.zones.empty()) {
      columns.zones.resize(columns.times.size());  // For any rows before the first with a zone.
      columns.zones.push_back(time.zone);
    }
    columns.times.push_back(time.local);
    columns.row_numbers.push_back(static_cast<std::uint32_t>(line));
  }

  /// `zones` may be empty, and `lines` count from `first_line`.
  void add_times(std::span<const calendar::Stamp> times, std::span<const calendar::Zone> zones,
                 std::span<const std::uint32_t> lines, std::size_t first_line) {
    if (!zones.empty()) {
      columns.zones.resize(columns.times.size());
      append(columns.zones, zones);
    }
    append(columns.times, times);
    if (!columns.zones.empty()) columns.zones.resize(columns.times.size());
    const std::span<std::uint32_t> numbers = grow(columns.row_numbers, lines.size());
    for (std::size_t i = 0; i < lines.size(); ++i)
      numbers[i] = lines[i] + static_cast<std::uint32_t>(first_line);
  }
};

}  // namespace emmsp::io
