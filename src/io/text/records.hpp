// One pass over a file's records, on one thread.
#pragma once

#include <cstddef>
#include <optional>

#include "io/text/splitter.hpp"

namespace emmsp::io {

class Records {
 public:
  /// Starts with the first record at or after `first_line`.
  explicit Records(const Dialect& dialect, std::size_t first_line = 1);

  /// Moves to the next record; false at the end.
  bool next();

  /// Trimmed and without quotes, and valid until next(). A blank line has none.
  [[nodiscard]] Cells cells() const { return splitter_->cells(); }

  /// Where the record starts, counting from 1.
  [[nodiscard]] std::size_t line() const { return splitter_->line(); }

  [[nodiscard]] const Text& text() const { return chunks_.text(); }

 private:
  Dialect dialect_;
  std::size_t first_line_;
  Chunks chunks_;
  TextChunk chunk_;
  std::optional<Splitter> splitter_;
};

}  // namespace emmsp::io
