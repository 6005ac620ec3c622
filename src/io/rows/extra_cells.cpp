#include "io/rows/extra_cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/wording.hpp"
#include "core/words.hpp"
#include "io/text/number.hpp"

namespace emmsp::io {
namespace {

/// Whether a number's cell and the next are the two parts of one such as 1,757 or 12,5.
bool is_split_at(const Table& table, Cells cells, int column) {
  const std::string_view head = cell_at(cells, column), tail = cell_at(cells, column + 1);
  return table.dialect.separator == ',' && table.kinds[column] == CellKind::number &&
         has_digit(head) && head.find('.') == std::string_view::npos && starts_with_digit(tail) &&
         parse_any_number(fmt::format("{},{}", head, tail));
}

/// Whether a row has a number, at `first` or later, in a column where the sample's shorter rows
/// have none. The columns' kinds cannot tell, since shifted rows may be all that fills a column.
bool has_stray_number(const Table& table, Cells cells, int first) {
  const auto is_shorter = [&](const Row& row) { return row.cells.size() < cells.size(); };
  for (int column = first; column < table.width(); ++column) {
    const auto has_number = [&](const Row& row) {
      return is_shorter(row) && row.kind(column) == CellKind::number;
    };
    if (parse_any_number(cell_at(cells, column)) && std::ranges::none_of(table.rows, has_number))
      return std::ranges::any_of(table.rows, [&](const Row& row) {
        return is_shorter(row) && std::ssize(row.cells) > column;
      });
  }
  return false;
}

/// A name that was split shifts the ids from there on. A later number or time would show that.
bool may_hide_shifted_id(const Table& table, std::span<const int> ids) {
  return !ids.empty() && table.dialect.separator != ' ' &&
         std::all_of(
             table.kinds.begin() + std::ranges::max(ids), table.kinds.end(),
             [](CellKind kind) { return kind == CellKind::text || kind == CellKind::missing; });
}

}  // namespace

std::size_t usual_cells(const Table& table) {
  std::map<std::size_t, std::size_t> rows_with;
  for (const Row& row : table.rows) ++rows_with[row.cells.size()];
  // Shifted rows may be the majority, so the header counts if a fair share of rows agree with it.
  const std::size_t width = table.kinds.size();
  if (table.header_line != 0 && 10 * rows_with[width] >= table.rows.size()) return width;
  const auto& [cells, rows] =
      *std::ranges::max_element(rows_with, {}, [](const auto& entry) { return entry.second; });
  // Without a header, the odd row itself has made the table wider.
  const bool is_usual = table.header_line == 0 && 5 * rows >= 4 * table.rows.size();
  return is_usual ? cells : std::max(cells, width);
}

std::optional<Message> find_shifted_cells(const Table& table, std::span<const int> ids,
                                          Cells cells) {
  if (table.dialect.is_exact) return std::nullopt;
  const Cells extra = cells.subspan(std::min(cells.size(), table.kinds.size()));
  const auto filled = std::ranges::find_if_not(extra, &std::string_view::empty);
  const bool goes_on = filled != extra.end();
  bool is_shifted = (goes_on && may_hide_shifted_id(table, ids)) ||
                    std::ranges::any_of(extra, [](std::string_view cell) {
                      return parse_any_number(cell).has_value();
                    });
  for (int column = 0; column + 1 < table.width() && !is_shifted; ++column) {
    // Rows may well differ in their empty cells at the end, so then the second part must be astray.
    is_shifted = is_split_at(table, cells, column) &&
                 (goes_on || table.kinds[column + 1] != CellKind::number ||
                  has_stray_number(table, cells, column + 1));
  }
  if (!is_shifted) return std::nullopt;
  return Message(
      "the table has {}, but this row {}; name every column, and put cells that hold "
      "the separator in quotes",
      count_of(goes_on ? table.kinds.size() : usual_cells(table), "column"),
      goes_on ? "goes on with " + cite(*filled) : "has " + count_of(cells.size(), "cell"));
}

}  // namespace emmsp::io
