// The wording that the reader's errors and notes share.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "core/wording.hpp"
#include "grid/vocabulary.hpp"

namespace emmsp::io {

/// Lines count from 1 and columns from 0. Line 0 is the whole file, and column -1 the whole line.
struct CellPlace {
  CellPlace(std::size_t its_line = 0, int its_column = -1) : line(its_line), column(its_column) {}

  std::size_t line;
  int column;
};

/// The user's file. The parsers may read a text that was made from it, as from a sheet or a pivot,
/// and messages must name the places that the user can see.
struct Origin {
  Origin(std::string file = "") : name(std::move(file)) {}

  /// "line 7", "row 7" or "cell B7 of sheet 'Sales'", for a place in the text that is parsed.
  [[nodiscard]] std::string describe(CellPlace place) const;

  /// For a text that is made from the present one. `back` leads from the new places to the old.
  [[nodiscard]] Origin rewritten(std::function<CellPlace(CellPlace)> back) const;

  std::string name;
  std::string sheet;
  bool has_lines = true;        ///< Otherwise it has rows.
  bool has_own_columns = true;  ///< Otherwise the text's columns have names that the file lacks.
  std::function<CellPlace(CellPlace)> trace = std::identity();
};

/// "load.csv: line 7: text".
Message locate(const Origin& file, CellPlace place, const Message& message);

/// Throws a data error with locate()'s message.
[[noreturn]] void refuse(const Origin& file, CellPlace place, const Message& message);

/// The terms in which the grid module's messages name this file and its rows.
grid::Vocabulary file_vocabulary(const Origin& file);

/// "skipped 2 rows of totals, from line 7", where `what` is "of totals".
Message skipped_rows_note(const Origin& file, std::size_t count, std::size_t first_line,
                          const char* what);

/// Items with commas between them; of a long list, the first few and how many more there are.
std::string list_of(const std::vector<std::string>& items);

}  // namespace emmsp::io
