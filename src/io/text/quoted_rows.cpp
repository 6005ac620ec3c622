#include "io/text/quoted_rows.hpp"

#include <algorithm>
#include <string>

#include "calendar/parse_time.hpp"
#include "core/words.hpp"
#include "io/text/number.hpp"

namespace emmsp::io {
namespace {

std::string_view take_until(std::string_view& text, std::string_view marks) {
  const std::string_view piece = text.substr(0, text.find_first_of(marks));
  text.remove_prefix(std::min(piece.size() + 1, text.size()));
  return piece;
}

/// A letter for each cell of a line, with quotes taken as plain text: n for a number, d for a date
/// and t for anything else.
std::string shape_of(std::string_view line, char separator) {
  std::string shape;
  for (bool has_more = true; has_more;) {
    has_more = line.find(separator) != std::string_view::npos;
    const std::string_view cell = trim(take_until(line, {&separator, 1}));
    const auto is_date = [&] {
      return calendar::parse_time(cell, calendar::DateOrder::dmy) ||
             calendar::parse_time(cell, calendar::DateOrder::mdy);
    };
    if (cell.empty() && separator == ' ') continue;
    shape += !has_digit(cell) ? 't' : parse_any_number(cell) ? 'n' : is_date() ? 'd' : 't';
  }
  return shape;
}

}  // namespace

bool holds_rows(std::string_view record, char separator) {
  const std::string_view first_line = take_until(record, "\r\n");
  const std::string first = shape_of(first_line, separator);
  // In a single column, the quote has taken the place of the only number.
  const std::string wanted = trim(first_line) == "\"" ? "n" : first;
  const std::size_t key =
      wanted.find('d') != std::string::npos ? wanted.find('d') : wanted.find('n');
  if (key == std::string::npos) return false;
  std::size_t lines = 0, rows = 0;
  while (!record.empty()) {
    const std::string_view line = take_until(record, "\r\n");
    if (trim(line).empty() || trim(line) == "\"") continue;
    const std::string shape = shape_of(line, separator);
    ++lines;
    // A date in its place is a strong sign. A number is one only in a line of the same shape.
    const bool is_row = wanted[key] == 'd' ? shape.size() >= wanted.size() && shape[key] == 'd'
                                           : shape.size() == wanted.size() && shape[key] == 'n';
    rows += is_row ? 1 : 0;
  }
  return 2 * rows > lines;
}

}  // namespace emmsp::io
