// One pass over a file's text, split into records (rows) and their cells.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/text.hpp"

namespace emmsp::io {

using Cells = std::span<const std::string_view>;

/// The cell of a column, which is empty if the row is short.
inline std::string_view cell_at(Cells cells, int column) {
  return static_cast<std::size_t>(column) < cells.size() ? cells[column] : std::string_view();
}

inline constexpr char no_separator = '\n';

/// Everything needed to split a file into cells. Each pass makes its own Records from it.
struct Dialect {
  Source* source = nullptr;
  std::string encoding;           ///< Empty to detect it.
  char separator = no_separator;  ///< A space stands for any run of spaces and tabs.

  [[nodiscard]] const std::string& file() const { return source->name(); }
};

class Records {
 public:
  /// Starts with the first record at or after `first_line`.
  explicit Records(const Dialect& dialect, std::size_t first_line = 1);

  /// Moves to the next record; false at the end.
  bool next();

  /// Trimmed and without quotes, and valid until next(). A blank line has none.
  [[nodiscard]] Cells cells() const { return cells_; }

  /// Where the record starts, counting from 1.
  [[nodiscard]] std::size_t line() const { return line_; }

  [[nodiscard]] const Text& text() const { return text_; }

 private:
  bool split();
  const char* split_plain(const char* at);
  const char* split_quoted(const char* quote);
  [[nodiscard]] const char* skip_blanks(const char* at) const;
  [[nodiscard]] const char* find_cell_end(const char* at) const;
  bool finish_record(const char* at);
  void undouble_quotes();
  void refill();
  void check_length(std::size_t bytes) const;

  Dialect dialect_;
  Text text_;
  std::size_t first_line_;
  std::array<bool, 256> ends_cell_{};
  std::string buffer_;
  std::size_t start_ = 0;  ///< Of the next record in the buffer.
  bool at_end_ = false;    ///< The buffer holds all the text that is left.
  std::vector<std::string_view> cells_;
  std::vector<std::size_t> doubled_;  ///< The cells that hold "", an escaped quote.
  std::size_t inner_lines_ = 0;       ///< Line ends inside the record's quotes.
  bool in_quotes_ = false;
  std::size_t line_ = 0;
  std::size_t next_line_ = 1;
};

}  // namespace emmsp::io
