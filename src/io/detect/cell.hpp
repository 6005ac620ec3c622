// Classifies cells and column names, and takes the sample of rows that detection works on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/detect/settings.hpp"
#include "io/text/records.hpp"

namespace emmsp::io {

enum class CellKind : std::uint8_t { missing, number, time, clock, text };

CellKind kind_of(std::string_view cell, const ReadSettings& settings);

/// A row of the sample, with the kind of each cell.
struct Row {
  std::size_t line = 0;
  std::vector<std::string> cells;
  std::vector<CellKind> kinds;

  [[nodiscard]] std::string_view cell(int column) const {
    return column >= 0 && column < std::ssize(cells) ? std::string_view(cells[column])
                                                     : std::string_view();
  }
  [[nodiscard]] CellKind kind(int column) const {
    return column >= 0 && column < std::ssize(kinds) ? kinds[column] : CellKind::missing;
  }
  [[nodiscard]] std::vector<std::string_view> views() const { return {cells.begin(), cells.end()}; }
  [[nodiscard]] bool has(CellKind wanted) const {
    return std::find(kinds.begin(), kinds.end(), wanted) != kinds.end();
  }
  /// The number of cells without the empty ones at the end.
  [[nodiscard]] int width() const;
  /// The number of cells that are not empty.
  [[nodiscard]] std::size_t filled() const { return cells.size() - std::ranges::count(cells, ""); }
};

/// The first records of a file, bounded in rows, cells and bytes. Blank lines are left out.
struct Sample {
  std::vector<Row> rows;
  bool is_whole_file = false;
};

/// Reads at most `most_rows` rows.
Sample take_sample(const Dialect& dialect, const ReadSettings& settings, std::size_t most_rows);

/// Whether a name has a word such as "date" or "time".
bool is_time_name(std::string_view name);

/// How surely a name marks the value column: 3 for "y", 2 for "value", 1 for "close", else 0.
int value_name_rank(std::string_view name);

/// Whether a cell labels a row of totals or other statistics.
bool is_total_label(std::string_view cell);

/// Whether a line that starts with this cell is a comment, a code fence or a rule.
bool is_comment(std::string_view first_cell);

/// Whether a cell that starts like a comment may be an order's number, such as #1001 or #A-17.
bool is_hash_number(std::string_view cell);

}  // namespace emmsp::io
