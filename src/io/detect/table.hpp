// Finds where the table starts among titles and metadata, and what its columns hold.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/message.hpp"
#include "io/detect/cell.hpp"
#include "io/detect/settings.hpp"
#include "io/text/records.hpp"

namespace emmsp::io {

struct Table {
  Dialect dialect;
  std::vector<std::string> names;  ///< For each column; empty where the header gives none.
  std::vector<CellKind> kinds;     ///< For each column, the kind of most of its sampled cells.
  std::vector<std::string> units;  ///< As take_units() gives them, so it may be shorter.
  std::size_t header_line = 0;     ///< 0 without a header.
  std::size_t first_line = 1;      ///< Where the data starts.
  std::vector<Row> rows;           ///< The sample's data rows, without totals and footers.
  bool is_sampled_whole = false;
  int value_columns = 1;  ///< The fewest columns of numbers that must be left for the values.
  std::vector<Message> notes;

  [[nodiscard]] const Origin& file() const { return dialect.file(); }
  [[nodiscard]] int width() const { return static_cast<int>(kinds.size()); }

  /// What follows each number of a column, or nothing.
  [[nodiscard]] std::string_view unit(int column) const {
    return column < std::ssize(units) ? std::string_view(units[column]) : std::string_view();
  }

  /// A column for a message: its name in quotes, or its number.
  [[nodiscard]] std::string label(int column) const;

  /// A column as a flag's argument in a shell: its name if that needs no quotes, else its number.
  [[nodiscard]] std::string argument(int column) const;
};

Table detect_table(const Dialect& dialect, const ReadSettings& settings);

/// For each column, the kind of most of its cells that are not missing.
std::vector<CellKind> usual_kinds(std::span<const Row> rows);

/// The empty column after which only remarks stand, in few rows and under no name. Else the width.
int first_remark_column(const Table& table);

/// Whether a column counts its rows from 0 or 1.
bool is_row_counter(std::span<const Row> rows, int column);

/// Whether numbers advance as times do: mostly in one direction, and if `evenly` by one step.
bool advances(const std::vector<double>& values, bool evenly);

/// How many different cells a column has in the sample.
std::size_t count_distinct(const Table& table, int column);
std::size_t count_distinct(const Table& table, const std::vector<int>& columns);

/// The numbers among a column's cells.
std::vector<double> numbers_in(std::span<const Row> rows, int column);

}  // namespace emmsp::io
