#include "io/rows/stray_rows.hpp"

#include <algorithm>

#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/totals.hpp"
#include "io/text/number.hpp"

namespace emmsp::io {
namespace {

bool repeats_header(const Table& table, Cells cells) {
  if (table.header_line == 0) return false;
  for (int column = 0; column < table.width(); ++column) {
    std::string_view cell = cell_at(cells, column);
    take_prefix(cell, "\ufeff");  // Files that were joined keep their byte-order marks.
    if (cell != table.names[column]) return false;
  }
  return true;
}

}  // namespace

bool StrayRows::skip_header(Cells cells, std::size_t line) {
  if (!repeats_header(table_, cells)) return false;
  headers_.add(line);
  last_header_line_ = headers_start_ = line;
  return true;
}

bool StrayRows::skip_known(Cells cells, std::string_view label, std::size_t line) {
  const std::string_view first = cell_at(cells, 0);
  if (skip_header(cells, line)) return true;
  // A header that comes again brings its rows of units or widths.
  const auto is_number = [](std::string_view cell) { return parse_any_number(cell).has_value(); };
  if (headers_.count > 0 && line == last_header_line_ + 1 &&
      line - headers_start_ < table_.first_line - table_.header_line &&
      std::none_of(cells.begin(), cells.end(), is_number)) {
    headers_.add(last_header_line_ = line);
    return true;
  }
  if (is_comment(first) &&
      !(is_hash_number(first) && table_.kinds[0] == CellKind::text && cells.size() > 1)) {
    comments_.add(line);
  } else if (may_name_total(label) ||
             (label.empty() && std::any_of(cells.begin(), cells.end(), may_name_total))) {
    totals_.add(line);
  } else {
    return false;
  }
  return true;
}

void StrayRows::skip_as_footer(std::size_t line, const Message& problem) {
  if (footer_.count == 0) footer_problem_ = problem;
  footer_.add(line);
}

void StrayRows::refuse_footer() const {
  refuse(table_.file(), footer_.first_line, footer_problem_);
}

void StrayRows::add_notes(std::vector<Message>& notes) const {
  const auto note = [&](const Skipped& skipped, const char* what) {
    if (skipped.count > 0)
      notes.push_back(skipped_rows_note(table_.file(), skipped.count, skipped.first_line, what));
  };
  note(totals_, "of totals");
  note(headers_, "repeating the header");
  note(comments_, "of comments");
  note(footer_, "below the table");
}

}  // namespace emmsp::io
