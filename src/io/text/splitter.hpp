// Splits a chunk of text into records (rows) and their cells.
#pragma once

#include <array>
#include <cstddef>
#include <forward_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/text/chunks.hpp"

namespace emmsp::io {

using Cells = std::span<const std::string_view>;

/// The cell of a column, which is empty if the row is short.
inline std::string_view cell_at(Cells cells, int column) {
  return static_cast<std::size_t>(column) < cells.size() ? cells[column] : std::string_view();
}

class Splitter {
 public:
  /// Where a record starts.
  struct Place {
    std::size_t offset = 0;  ///< In the chunk.
    std::size_t line = 0;    ///< How many lines of the chunk come before it.
  };

  /// `first_line` is the number of the chunk's first line.
  Splitter(const Dialect& dialect, const TextChunk& chunk, std::size_t first_line);

  /// Moves to the next record; false at the end. Throws Error, and stays in place, if it is bad.
  bool next();

  /// Trimmed, but for a `padded_dash`, and without quotes. A blank line has none. The list is valid
  /// until next(), and the texts as long as this object and its chunk.
  [[nodiscard]] Cells cells() const { return {cells_.data(), count_}; }

  /// The line on which the record starts.
  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::size_t next_line() const { return first_line_ + next_.line; }

  /// Of the next record.
  [[nodiscard]] Place place() const { return next_; }
  void go_to(Place place) { next_ = place; }

 private:
  const char* split_quoted(const char* quote, std::string_view& cell);
  [[nodiscard]] const char* skip_blanks(const char* at) const;
  [[nodiscard]] const char* find_cell_end(const char* at) const;
  void add_room_for_cells(const char* at);
  void keep_padded_dashes();
  [[nodiscard]] std::pair<std::size_t, std::size_t> padding_of(std::string_view cell) const;
  void check_quoted_lines(const char* end) const;
  void finish_record(const char* at);
  [[nodiscard]] bool is_too_long(const char* at) const;
  [[noreturn]] void refuse_length(bool in_quotes) const;
  void check_ending() const;

  const Dialect& dialect_;
  const TextChunk& chunk_;
  const char* begin_;
  const char* end_;
  std::size_t first_line_;
  std::array<bool, 256> ends_cell_{};
  Place next_;
  std::size_t line_ = 0;
  std::size_t inner_lines_ = 0;  ///< Line ends inside the record's quotes.
  std::vector<std::string_view> cells_;
  std::size_t count_ = 0;                     ///< Of the record's cells.
  std::forward_list<std::string> unescaped_;  ///< The cells that held "", an escaped quote.
};

}  // namespace emmsp::io
