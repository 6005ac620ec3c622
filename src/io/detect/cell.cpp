#include "io/detect/cell.hpp"

#include <algorithm>

#include "calendar/parse_clock.hpp"
#include "calendar/parse_time.hpp"
#include "core/words.hpp"
#include "io/text/number.hpp"

namespace emmsp::io {

CellKind kind_of(std::string_view cell, const ReadSettings& settings) {
  using calendar::DateOrder;
  if (settings.means_missing(cell)) return CellKind::missing;
  if (parse_any_number(cell)) return CellKind::number;
  if (!has_digit(cell)) return CellKind::text;
  for (const DateOrder order : {DateOrder::dmy, DateOrder::mdy, DateOrder::ymd}) {
    if (calendar::parse_time(cell, order)) return CellKind::time;
  }
  return calendar::parse_clock(cell) ? CellKind::clock : CellKind::text;
}

int Row::width() const {
  const auto last = std::find_if(cells.rbegin(), cells.rend(),
                                 [](const std::string& cell) { return !cell.empty(); });
  return static_cast<int>(cells.rend() - last);
}

Sample take_sample(const Dialect& dialect, const ReadSettings& settings, std::size_t most_rows) {
  // A header and a few rows are needed however wide they are.
  constexpr std::size_t fewest_rows = 4;
  const std::size_t most_bytes = 2000 * most_rows;
  Sample sample;
  Records records(dialect);
  for (std::size_t bytes = 0; sample.rows.size() < fewest_rows ||
                              (sample.rows.size() < most_rows && bytes < most_bytes);) {
    sample.is_whole_file = !records.next();
    if (sample.is_whole_file) break;
    if (records.cells().empty()) continue;
    Row& row = sample.rows.emplace_back(
        Row{records.line(), {records.cells().begin(), records.cells().end()}, {}});
    row.kinds.reserve(row.cells.size());
    for (const std::string& cell : row.cells) {
      // A padded dash also stands among text, so it does not show which columns hold numbers.
      const bool is_dash = cell == padded_dash && row.cells.size() > 1;
      row.kinds.push_back(is_dash ? CellKind::missing : kind_of(cell, settings));
      bytes += sizeof(std::string) + cell.size();
    }
  }
  return sample;
}

bool is_time_name(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return std::any_of(words.begin(), words.end(), [](const std::string& word) {
    return is_one_of(
        word,
        "ds ts dt date dates time datetime timestamp stamp epoch unix unixtime day "
        "week month quarter year period "
        "yearweek yyyyww yearmonth yyyymm yyyymmdd datum zeit zeitstempel fecha tijd tid aika czas "
        "дата время период 日期 时间 日付");
  });
}

int value_name_rank(std::string_view name) {
  const std::string plain = plain_name(name);
  return plain == "y" ? 3 : plain == "value" ? 2 : plain == "close" ? 1 : 0;
}

bool is_total_label(std::string_view cell) {
  const std::vector<std::string> words = words_of(cell.substr(0, 60));
  constexpr std::string_view first_words =
      "total totals subtotal sum average avg mean min max minimum maximum summe gesamt insgesamt "
      "gesamtergebnis mittelwert totale totaal totalt somme suma razem yhteensä итого итог всего "
      "сумма 合计 合計";
  return !words.empty() && (is_one_of(words.front(), first_words) ||
                            is_one_of(words.back(), "total totals итог ergebnis"));
}

bool is_comment(std::string_view first_cell) {
  // A spreadsheet's #DIV/0! or #NAME? starts like a comment, but is a bad value.
  if (first_cell.starts_with('#'))
    return first_cell.find(' ') != std::string_view::npos ||
           first_cell.find_first_of("!?") != first_cell.size() - 1;
  return first_cell.starts_with("//") || first_cell.starts_with("```") ||
         (first_cell.size() > 3 &&
          first_cell.find_first_not_of("-=_+|: ") == std::string_view::npos);
}

bool is_hash_number(std::string_view cell) {
  if (!take_prefix(cell, "#")) return false;
  take_prefix(cell, " ");
  const auto is_plain = [](char c) { return is_letter(c) || is_digit(c) || c == '-' || c == '_'; };
  // A row that was commented out may start with a date.
  return has_digit(cell) && std::all_of(cell.begin(), cell.end(), is_plain) &&
         (cell.find('-') == std::string_view::npos ||
          !calendar::parse_time(cell, calendar::DateOrder::dmy));
}

}  // namespace emmsp::io
