#include "io/rows/row_digest.hpp"

#include <cmath>

#include "core/words.hpp"
#include "io/rows/number_rules.hpp"

namespace emmsp::io {
namespace {

/// "12.5 p" and ": c" without their letters.
std::string_view without_flags(std::string_view cell) {
  const std::size_t space = cell.rfind(' ');
  return space != std::string_view::npos && !has_digit(cell.substr(space)) ? cell.substr(0, space)
                                                                           : cell;
}

}  // namespace

Cells without_padding(Cells cells) {
  while (!cells.empty() && cells.back().empty()) cells = cells.first(cells.size() - 1);
  return cells;
}

void pick_values(const RowTable& rows, Cells cells, bool keeps_gaps,
                 std::vector<std::string_view>& values) {
  values.clear();
  for (const int column : rows.columns) {
    if (column >= std::ssize(cells) && (rows.times.empty() || !keeps_gaps)) break;
    const std::string_view cell = cell_at(cells, column);
    values.push_back(rows.has_flags_in_cells ? without_flags(cell) : cell);
  }
  // Without times, a row may be longer than any in the sample.
  if (rows.times.empty() && std::ssize(cells) > rows.table.width())
    values.insert(values.end(), cells.begin() + rows.table.width(), cells.end());
}

bool has_values_past_times(const RowTable& rows, Cells cells) {
  if (rows.times.empty()) return false;
  const Table& table = rows.table;
  for (int column = rows.columns.front(); column < std::ssize(cells); ++column) {
    if ((column >= table.width() || table.names[column].empty()) && parse_any_number(cells[column]))
      return true;
  }
  return false;
}

void RowDigest::reset(char mark, bool skims) {
  mark_ = mark;
  skims_ = skims;
  series_.clear();
  numbers_.clear();
}

void RowDigest::add(Cells cells, Splitter::Place place) {
  ParsedRow& series = series_.emplace_back(ParsedRow{place, {}, numbers_.size()});
  cells = without_padding(cells);
  if (rows_.table.units.size() > 1) return;  // Only the parser reads units.
  if (cells.size() < 2 || cells[0] == rows_.table.names[0] || has_values_past_times(rows_, cells))
    return;
  pick_values(rows_, cells, sees_all_, picked_);
  if (picked_.size() > cells.size() || !(skims_ || add_numbers())) return;
  series.id = cells[0];
  series.count = picked_.size();
}

bool RowDigest::add_numbers() {
  for (const std::string_view cell : picked_) {
    if (double number = 0; read_usual_number(cell, mark_, settings_, number)) {
      numbers_.push_back(number);
      continue;
    }
    const std::optional<double> value = read_number(cell, mark_, settings_);
    if (!value || (sees_all_ && std::isnan(*value) && !settings_.means_missing(cell))) return false;
    numbers_.push_back(*value);
  }
  return true;
}

}  // namespace emmsp::io
