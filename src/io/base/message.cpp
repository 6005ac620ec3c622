#include "io/base/message.hpp"

#include <fmt/core.h>

namespace emmsp::io {

namespace {

/// As a spreadsheet names it, such as B7.
std::string cell_name(CellPlace place) {
  std::string letters;
  for (int rest = place.column; rest >= 0; rest = rest / 26 - 1)
    letters.insert(0, 1, static_cast<char>('A' + rest % 26));
  return letters + std::to_string(place.line);
}

}  // namespace

std::string Origin::describe(CellPlace place) const {
  if (place.line != 0) place = trace(place);
  if (place.line == 0) return sheet.empty() ? "" : "sheet " + cite(sheet);
  const std::string row = (has_lines ? "line " : "row ") + std::to_string(place.line);
  if (!sheet.empty())
    return (place.column < 0 ? row : "cell " + cell_name(place)) + " of sheet " + cite(sheet);
  return has_own_columns || place.column < 0 ? row
                                             : row + ", column " + std::to_string(place.column + 1);
}

Origin Origin::rewritten(std::function<CellPlace(CellPlace)> back) const {
  Origin origin = *this;
  origin.trace = [earlier = trace, later = std::move(back)](CellPlace place) {
    place = later(place);
    return place.line == 0 ? place : earlier(place);
  };
  return origin;
}

Message locate(const Origin& file, CellPlace place, const Message& message) {
  const std::string where = file.describe(place);
  return Message("{}{}", where.empty() ? "" : where + ": ", message).in_file(file.name);
}

void refuse(const Origin& file, CellPlace place, const Message& message) {
  throw MessageError(Error::Kind::data, locate(file, place, message));
}

grid::Vocabulary file_vocabulary(const Origin& file) {
  return {.source = file.name, .table_noun = "file", .row = [file](std::size_t line) {
            return file.describe(line);
          }};
}

Message skipped_rows_note(const Origin& file, std::size_t count, std::size_t first_line,
                          const char* what) {
  return Message("skipped {} {}, {} {}", count_of(count, "row"), what, count == 1 ? "on" : "from",
                 file.describe(first_line));
}

std::string list_of(const std::vector<std::string>& items) {
  const std::size_t shown = items.size() <= 20 ? items.size() : 12;
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) text += (i == 0 ? "" : ", ") + items[i];
  if (shown < items.size()) text += fmt::format(" and {} more", items.size() - shown);
  return text;
}

}  // namespace emmsp::io
