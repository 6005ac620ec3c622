// Rewrites a pivot table as the plain table that it stands for: with whole times, with a label on
// every row, and without its totals. Each row keeps its line, and the usual parsers read the
// result.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/detect/settings.hpp"
#include "io/rows/parsed_file.hpp"
#include "io/text/chunks.hpp"

namespace emmsp::io {

struct PlainTable {
  std::unique_ptr<ByteSource> text;
  Dialect dialect;
  bool has_series_in_rows = false;
  std::vector<std::string>
      id_columns{};  ///< Of series in rows, whose first cell has all the parts.
  std::vector<Message> notes{};
  std::string encoding{};  ///< The pivot's own.

  /// Adds to what was parsed from the text all that only the pivot had.
  void complete(ParsedFile& parsed) const;
};

/// For times along the header, as in --layout rows. Nothing if the table is plain already. A long
/// table is examined only if its first rows show signs of a pivot, or if it `is_suspected`.
std::optional<PlainTable> flatten_across(const Dialect& dialect, const ReadSettings& settings,
                                         bool is_suspected);

/// For times, or a part of them, down the first columns. Nothing if the table is plain already.
std::optional<PlainTable> flatten_down(const Dialect& dialect, const ReadSettings& settings);

}  // namespace emmsp::io
