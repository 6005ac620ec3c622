#include "io/rows/value_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/units.hpp"
#include "io/rows/number_rules.hpp"

namespace emmsp::io {
namespace {

/// Dates such as 31.01.2024 come from the countries that write a decimal comma.
bool has_dotted_dates(const Table& table) {
  const Row& row = table.rows.front();
  for (int column = 0; column < table.width(); ++column) {
    if (row.kind(column) == CellKind::time && row.cell(column).find('.') <= 2) return true;
  }
  return false;
}

}  // namespace

void ValueReader::Evidence::add(std::string_view cell, std::size_t line) {
  if (!cell.empty() && !is_digit(cell.back()))
    cell = split_quantity(cell).value_or(Quantity{cell, {}}).number;
  switch (mark_evidence(cell)) {
    case MarkEvidence::point:
      ++points;
      break;
    case MarkEvidence::comma:
      ++commas;
      break;
    case MarkEvidence::ambiguous:
      if (ambiguous.empty()) ambiguous = cell, ambiguous_line = line;
      break;
    case MarkEvidence::none:
      has_hundreds |= cell.size() == 3 && std::all_of(cell.begin(), cell.end(), is_digit);
      break;
  }
}

char ValueReader::Evidence::mark() const {
  return points + commas == 0 ? '\0' : commas > points ? ',' : '.';
}

ValueReader::ValueReader(const Table& table, const ReadSettings& settings, std::vector<int> columns)
    : table_(table),
      settings_(settings),
      columns_(std::move(columns)),
      marks_(std::max<std::size_t>(columns_.size(), 1), '\0'),
      evidence_(marks_.size()),
      has_seen_all_(table.is_sampled_whole) {
  for (const Row& row : table.rows) gather(row.views(), row.line);
  for (std::size_t slot = 0; slot < marks_.size(); ++slot) has_units_ |= !unit(slot).empty();
  if (settings.decimal) {
    std::fill(marks_.begin(), marks_.end(), *settings.decimal);
    return;
  }
  others_mark_ = mark_of_other_columns();
  for (std::size_t slot = 0; slot < marks_.size(); ++slot) {
    marks_[slot] = evidence_[slot].mark();
    // In a comma-separated file 1.234 nearly always has decimals, so no extra pass checks that.
    const bool plain = table.dialect.separator == ',' && others_mark_ != ',' &&
                       evidence_[slot].ambiguous.find('.') != std::string::npos;
    if (marks_[slot] == '\0' && plain) marks_[slot] = '.';
  }
}

void ValueReader::gather(Cells cells, std::size_t line) {
  for (std::size_t slot = 0; slot < columns_.size(); ++slot) {
    if (marks_[slot] == '\0') evidence_[slot].add(cell_at(cells, columns_[slot]), line);
  }
  for (std::size_t column = 1; columns_.empty() && column < cells.size(); ++column)
    evidence_[0].add(cells[column], line);
}

/// In a table of rows the first column holds the ids, and all others share a unit.
std::string_view ValueReader::unit(std::size_t slot) const {
  if (!columns_.empty()) return table_.unit(columns_[slot]);
  return table_.units.size() > 1 ? std::string_view(table_.units.back()) : std::string_view();
}

std::optional<double> ValueReader::read(std::size_t slot, std::string_view cell) {
  if (!has_units_ || unit(slot).empty() || settings_.means_missing(cell))
    return read_plain(slot, cell);
  const std::optional<Quantity> quantity = split_quantity(cell);
  const std::optional<double> value = read_plain(slot, quantity ? quantity->number : cell);
  // Zero is the same in any unit, but 950 among 1.2K is not.
  if (!value || std::isnan(*value) || *value == 0) return value;
  const auto ratio = quantity ? unit_ratio(quantity->unit, unit(slot)) : std::nullopt;
  if (!ratio) return std::nullopt;
  if (*ratio != 1) {
    const Message note("the units differ in size, so values in {} were converted to {}",
                       cite(quantity->unit), cite(unit(slot)));
    if (std::ranges::count(notes_, note) == 0) notes_.push_back(note);
  }
  return *value * *ratio;
}

std::optional<double> ValueReader::read_plain(std::size_t slot, std::string_view cell) {
  if (const auto value = read_number(cell, marks_[slot], settings_)) return value;
  if (marks_[slot] != '\0' || mark_evidence(cell) == MarkEvidence::none) return std::nullopt;
  settle(slot);
  return read_number(cell, marks_[slot], settings_);
}

/// Finds the decimal mark of a column whose sample did not show it. It looks at the rows of all
/// series, wanted or not, so that a batch's shards agree with each other.
void ValueReader::settle(std::size_t slot) {
  if (!has_seen_all_) {
    has_seen_all_ = true;
    Records records(table_.dialect, table_.rows.back().line + 1);
    for (bool open = true; open && records.next();) {
      gather(records.cells(), records.line());
      open = false;
      for (std::size_t each = 0; each < marks_.size(); ++each) {
        if (marks_[each] == '\0') marks_[each] = evidence_[each].mark();
        open |= marks_[each] == '\0';
      }
    }
  }
  if (marks_[slot] != '\0') return;
  marks_[slot] = others_mark_ != '\0' ? others_mark_ : assume_mark(evidence_[slot]);
}

char ValueReader::mark_of_other_columns() const {
  Evidence all;
  for (const Row& row : table_.rows) {
    for (int column = 0; column < table_.width(); ++column) {
      if (table_.kinds[column] == CellKind::number) all.add(row.cell(column), row.line);
    }
  }
  return all.points > 0 && all.commas > 0 ? '\0' : all.mark();
}

/// Every mark in the column has three digits after it, so it could be either kind. This goes by the
/// separator and the style of the dates, and refuses if they do not settle it.
char ValueReader::assume_mark(const Evidence& evidence) {
  const char separator = table_.dialect.separator;
  const bool shows_point = evidence.ambiguous.find(',') == std::string::npos;
  const bool may_group =
      evidence.has_hundreds || (shows_point && (separator == ';' || has_dotted_dates(table_)));
  if (shows_point && (separator == ',' || (separator != ';' && !may_group))) return '.';
  if (separator != ',' && (separator != ';' || may_group)) {
    refuse(table_.file(), evidence.ambiguous_line,
           Message("the mark in {} may start decimals or group thousands, and no other number "
                   "settles it; add {--decimal .} or {--decimal ,}",
                   cite(evidence.ambiguous)));
  }
  const char assumed = separator == ',' || shows_point ? '.' : ',';
  if (!std::exchange(has_assumed_mark_, true)) {
    notes_.emplace_back("read {} on {} as {}; if that is wrong, add {}", cite(evidence.ambiguous),
                        table_.file().describe(evidence.ambiguous_line),
                        fmt::format("{}", parse_number(evidence.ambiguous, assumed).value_or(0)),
                        assumed == '.' ? "{--decimal ,}" : "{--decimal .}");
  }
  return assumed;
}

Message ValueReader::explain(std::size_t slot, std::string_view cell) const {
  const std::string place = columns_.empty() || !table_.file().has_own_columns
                                ? ""
                                : " in column " + table_.label(columns_[slot]);
  const std::optional<Quantity> quantity = split_quantity(cell);
  if (!unit(slot).empty() &&
      (quantity ? !unit_ratio(quantity->unit, unit(slot)) : parse_any_number(cell).has_value())) {
    return Message("{}{} is not in {}, as the other numbers are; write them all in one unit",
                   cite(cell), place, cite(unit(slot)));
  }
  if (parse_any_number(quantity && !unit(slot).empty() ? quantity->number : cell)) {
    // The other mark is no remedy if it would fail on other cells.
    const bool is_point = mark(slot) == '.';
    const bool is_shown = (is_point ? evidence_[slot].points : evidence_[slot].commas) > 0;
    return Message("{}{} does not fit the decimal {}{}", cite(cell), place,
                   is_point ? "point" : "comma",
                   is_shown   ? " of the other numbers; correct it"
                   : is_point ? "; correct it, or add {--decimal ,}"
                              : "; correct it, or add {--decimal .}");
  }
  const std::string token = cite(cell);
  // Text such as 1.2M or 12 kg is a value. And advice has to work as it is shown.
  const bool may_be_missing = !starts_with_digit(cell) &&
                              token.substr(1, token.size() - 2) == cell &&
                              cell.find('\'') == std::string_view::npos;
  return Message("{}{} is not a number; correct it{}", token, place,
                 may_be_missing ? Message(", or if it means a missing value add {--na}{}{}",
                                          cell.starts_with('-') ? "=" : " ", token)
                                : "");
}

}  // namespace emmsp::io
