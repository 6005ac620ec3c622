#include "io/pivots/series_header.hpp"

#include <algorithm>
#include <span>

#include "io/detect/columns.hpp"
#include "io/detect/header.hpp"
#include "io/pivots/header.hpp"

namespace emmsp::io {
namespace {

bool is_header_row(const Row& row) {
  return std::ranges::any_of(row.cells, is_pivot_corner) ||
         (row.width() > 1 &&
          (!row.has(CellKind::number) ||
           (row.kind(0) != CellKind::number && names_periods(row, 2)) ||
           (is_grand_total(row.cell(row.width() - 1)) && row.kind(0) != CellKind::number)));
}

}  // namespace

std::optional<PivotFrame> find_series_header(const Dialect& dialect, std::vector<Row> all) {
  drop_filters(all, is_header_row);
  const std::span<const Row> rows = all;
  constexpr std::size_t most_header_rows = 6;
  // The headings of groups may come before the numbers.
  const auto is_heading = [](const Row& row) {
    return row.filled() == 1 && row.width() <= static_cast<int>(most_label_columns);
  };
  const auto has_values = [](const Row& row) {
    return row.filled() > 1 && row.has(CellKind::number);
  };
  for (std::size_t last = 0; last + 3 < rows.size(); ++last) {
    if (!is_header_row(rows[last])) continue;
    const std::span below = rows.subspan(last + 1);
    const auto first = std::ranges::find_if_not(below, is_heading);
    // A filter above the pivot, such as "Store,12", has a number too, and then a header.
    if (below.end() - first < 2 || !(has_values(first[0]) || has_values(first[1])) ||
        is_header_row(first[0]) || is_header_row(first[1]))
      continue;
    std::size_t begin = last;
    while (begin > 0 && last - begin + 1 < most_header_rows &&
           (rows[begin - 1].line + 1 == rows[begin].line || rows[begin - 1].cell(0).empty()) &&
           is_header_row(rows[begin - 1]))
      --begin;
    // pandas names the time on a row of its own, below a header with groups.
    const bool has_name_below = first != below.begin() && is_time_name(below[0].cell(0)) &&
                                begin < last && !rows[last - 1].cell(1).empty() &&
                                !is_pivot_corner(rows[last].cell(0)) &&
                                spans_columns(rows[last - 1], 1, rows[last].width());
    const std::size_t end = last + (has_name_below ? 2 : 1);
    return PivotFrame(dialect, rows.subspan(begin, end - begin), rows.subspan(end));
  }
  return std::nullopt;
}

}  // namespace emmsp::io
