#include "io/rows/length.hpp"

#include <algorithm>
#include <string>

#include "grid/assemble.hpp"
#include "io/base/limits.hpp"
#include "io/base/message.hpp"

namespace emmsp::io {

std::size_t estimate_rows(const Table& table) {
  if (table.is_sampled_whole) return table.rows.size();
  std::size_t bytes = 1;
  for (const Row& row : table.rows) {
    for (const std::string& cell : row.cells) bytes += cell.size() + 1;
  }
  return table.dialect.source->size() * table.rows.size() / bytes;
}

void check_length(const Table& table, std::size_t columns) {
  std::size_t absent = 0;
  for (const Row& row : table.rows) absent += columns - std::min(columns, row.cells.size());
  check_implied_points(absent, table.file());
  if (estimate_rows(table) < limits::points / 2) return;
  Text text(*table.dialect.source, table.dialect.encoding);
  std::size_t lines = 0;
  for (std::string piece; text.read(piece); piece.clear()) {
    lines += std::count(piece.begin(), piece.end(), '\n');
    if (lines >= limits::points + table.first_line) refuse_length(table, 0);
  }
}

void refuse_length(const Table& table, std::size_t line) {
  grid::refuse_long_series(file_vocabulary(table.file()), line);
}

void check_implied_points(std::size_t count, const Origin& file) {
  if (count > limits::implied_points) grid::refuse_implied_points(file_vocabulary(file));
}

}  // namespace emmsp::io
