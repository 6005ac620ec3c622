// Writes cells as the text of a table, for a workbook or a pivot to be read as any CSV file is.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "io/text/source.hpp"

namespace emmsp::io {

/// Quotes the cell where needed. Its line ends become spaces, so that a row stays one line.
void append_cell(std::string_view cell, char separator, std::string& out);

class TextWriter {
 public:
  TextWriter(const Origin& file, char separator)
      : text_(std::make_unique<ByteSource>(file, "")), separator_(separator) {}

  /// Starts a row on that line, counting from 1, so that messages name the row's place in the
  /// user's file. The lines between are blank, or hold empty cells.
  void go_to_line(std::size_t line, bool has_empty_cells = false);

  void add(std::string_view cell) {
    if (is_in_row_) pending_ += separator_;
    is_in_row_ = true;
    append_cell(cell, separator_, pending_);
  }

  std::unique_ptr<ByteSource> finish();

 private:
  std::unique_ptr<ByteSource> text_;
  std::string pending_;
  std::size_t line_ = 1;
  char separator_;
  bool is_in_row_ = false;
};

}  // namespace emmsp::io
