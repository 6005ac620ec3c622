// Rewrites a pivot table as the plain table that it stands for: with whole times, with a label on
// every row, and without its totals. The usual parsers read the result, and their messages name the
// places in the pivot.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/detect/settings.hpp"
#include "io/rows/parsed_file.hpp"
#include "io/text/chunks.hpp"

namespace emmsp::io {

struct PlainTable {
  enum class Shape : std::uint8_t {
    columns,  ///< A row for each time. `id_columns` has numbers to add to those of --id.
    rows,     ///< A row for each series, whose first cell has all the parts of its id.
    cells,    ///< The columns of `id_columns`, then the time, then the values.
  };

  Dialect dialect;  ///< It owns the text.
  Shape shape = Shape::columns;
  std::vector<std::string> id_columns{};
  std::vector<Message> notes{};
  std::string encoding{};    ///< The pivot's own.
  bool fills_zeros = false;  ///< A cell that has no row here stands for 0.

  [[nodiscard]] ParsedFile parse(const ReadSettings& settings, const Wanted& wanted) const;
};

/// Nothing if the table is plain already. A long table of rows is examined only if its first rows
/// show signs of a pivot, or if it `is_suspected`. A side file never comes out with a row for each
/// series.
std::optional<PlainTable> flatten_pivot(const Dialect& dialect, const ReadSettings& settings,
                                        bool is_suspected = false);

}  // namespace emmsp::io
