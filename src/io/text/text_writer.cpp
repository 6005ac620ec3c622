#include "io/text/text_writer.hpp"

#include <algorithm>
#include <utility>

#include "io/text/number.hpp"

namespace emmsp::io {

void append_cell(std::string_view cell, char separator, std::string& out) {
  // The splitter keeps a dash as a zero only with the padding that Excel gives it.
  if (cell == padded_dash) cell = " -   ";
  const auto is_special = [&](char c) {
    return c == separator || c == '"' || c == '\n' || c == '\r';
  };
  if (std::ranges::none_of(cell, is_special)) {
    out += cell;
    return;
  }
  out += '"';
  for (std::size_t i = 0; i < cell.size(); ++i) {
    const char c = cell[i];
    if (c == '\n' && i > 0 && cell[i - 1] == '\r') continue;
    out.append(c == '"' ? 2 : 1, c == '\n' || c == '\r' ? ' ' : c);
  }
  out += '"';
}

void TextWriter::go_to_line(std::size_t line, bool has_empty_cells) {
  constexpr std::size_t most_pending = 1 << 18;
  for (; line_ < line; ++line_) {
    if (!std::exchange(is_in_row_, false) && has_empty_cells) pending_ += separator_;
    pending_ += '\n';
    if (pending_.size() < most_pending) continue;
    text_->append(pending_);
    pending_.clear();
  }
}

std::unique_ptr<ByteSource> TextWriter::finish() {
  if (is_in_row_) pending_ += '\n';
  text_->append(pending_);
  return std::move(text_);
}

}  // namespace emmsp::io
