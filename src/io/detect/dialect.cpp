#include "io/detect/dialect.hpp"

#include <algorithm>
#include <exception>
#include <optional>

#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/cell.hpp"
#include "io/detect/table.hpp"
#include "io/detect/units.hpp"

namespace emmsp::io {
namespace {

constexpr std::size_t dialect_rows = 400;

std::optional<char> declared_separator(const Sample& lines) {
  std::string_view first = lines.rows.front().cell(0);
  if (!take_prefix(first, "sep=") && !take_prefix(first, "SEP=")) return std::nullopt;
  if (first.empty() || first == "\\t") return '\t';  // The tab was trimmed.
  if (!is_ascii(first[0]) || first[0] == '"') return std::nullopt;
  return first[0];
}

/// How well a separator works: the mean number of bytes in a row that read as numbers or times.
double readable_bytes(const Sample& sample, bool numbers_only) {
  double bytes = 0;
  for (const Row& row : sample.rows) {
    for (int column = 0; column < std::ssize(row.cells); ++column) {
      const CellKind kind = row.kind(column);
      if (kind == CellKind::number || (!numbers_only && kind != CellKind::text))
        bytes += static_cast<double>(row.cell(column).size());
    }
  }
  return bytes / static_cast<double>(std::max<std::size_t>(sample.rows.size(), 1));
}

/// Whether the rows with several cells outnumber those that hold a single number.
bool splits_most(const Sample& sample) {
  int balance = 0;
  for (const Row& row : sample.rows)
    balance += row.cells.size() > 1 ? 1 : row.kind(0) == CellKind::number ? -1 : 0;
  return balance > 0;
}

/// Whether a row of names stands right above a row with numbers that is just as wide.
bool has_header(const Sample& sample) {
  return sample.rows.end() !=
         std::adjacent_find(
             sample.rows.begin(), sample.rows.end(), [&](const Row& above, const Row& below) {
               return above.cells.size() > 1 && above.cells.size() == below.cells.size() &&
                      !has_digit(above.cell(0)) && !above.has(CellKind::number) &&
                      below.has(CellKind::number);
             });
}

struct SeparatorScore {
  char separator = no_separator;
  Sample sample;
  double score = 0;
};

SeparatorScore best_split(Dialect dialect, const ReadSettings& settings, const Sample& lines) {
  SeparatorScore best;
  std::exception_ptr bad_quote;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    const auto holds_it = [&](const Row& line) {
      return line.cell(0).find(separator) != std::string_view::npos;
    };
    if (std::none_of(lines.rows.begin(), lines.rows.end(), holds_it)) continue;
    dialect.separator = separator;
    try {
      Sample sample = take_sample(dialect, settings, dialect_rows);
      if (!splits_most(sample)) continue;
      take_units(sample);
      const double score = readable_bytes(sample, false);
      // Spaces also split titles, dates and text, so they have to win clearly.
      const auto has_bare_separator = [&](const Row& row) {
        return std::ranges::count(row.cells, std::string(1, best.separator)) > 1;
      };
      if (separator == ' ' &&
          (score < 1.25 * best.score || std::ranges::any_of(sample.rows, has_bare_separator) ||
           (has_header(best.sample) && !has_header(sample))))
        continue;
      if (score > best.score || best.separator == no_separator)
        best = {separator, std::move(sample), score};
    } catch (const Error&) {
      // An unclosed quote usually means that this is the wrong separator. But if the first line has
      // it and no other has worked, the quote is the error to report.
      if (best.separator == no_separator && holds_it(lines.rows.front())) throw;
      if (!bad_quote) bad_quote = std::current_exception();
    }
  }
  // Below a title, the first line does not show the separator.
  if (bad_quote &&
      (best.separator == no_separator || (best.separator == ' ' && !has_header(best.sample))))
    std::rethrow_exception(bad_quote);
  return best;
}

/// Whether numbers split at a comma or a space start with row numbers or times.
bool starts_with_times(std::span<const Row> data) {
  const std::vector<double> leading = numbers_in(data, 0);
  return is_row_counter(data, 0) ||
         (!leading.empty() && leading[0] >= 1500 && advances(leading, leading[0] < 1e7));
}

/// Whether a row's cells look like the pieces of "12,05" or "1 234,5".
bool is_split_number(const Row& row) {
  const std::string_view tail = row.cell(1);
  return (tail.size() > 1 && tail[0] == '0' && is_digit(tail[1])) ||
         row.cell(0).find_first_of(" \xc2\xe2") != std::string_view::npos;
}

/// Whether lines such as "12,5" or "1 250", which are numbers as they stand, are two columns.
bool is_table_of_numbers(const Dialect& dialect, const ReadSettings& settings, const Sample& lines,
                         const SeparatorScore& split) {
  if (settings.series_in_rows) return true;
  if (split.separator == ',' && settings.decimal == ',') return false;
  const std::vector<Row>& rows = split.sample.rows;
  const auto first_line = std::find_if(lines.rows.begin(), lines.rows.end(), [](const Row& row) {
    return row.kind(0) == CellKind::number;
  });
  const auto first = std::find_if(rows.begin(), rows.end(),
                                  [&](const Row& row) { return row.line >= first_line->line; });
  if (first == rows.end()) return false;
  const std::span<const Row> data(first, rows.end());
  const bool has_names = first != rows.begin() && first_line != lines.rows.begin();
  // "t,y" names two columns, but "Load, MW" names one.
  if (has_names && split.separator == ',')
    return (first - 1)->cells.size() > 1 &&
           (first_line - 1)->cell(0).find(", ") == std::string_view::npos;

  const auto same_width = [&](const Row& row) {
    return row.cells.size() == first->cells.size() || row.kind(0) != CellKind::number;
  };
  if (first->cells.size() < 2 || first->has(CellKind::text) ||
      !std::all_of(data.begin(), data.end(), same_width))
    return false;
  if (has_names) return (first - 1)->cells.size() == first->cells.size();
  const ReadOptions& options = settings.options;
  if (starts_with_times(data) || !options.values.empty() || !options.exog.empty() ||
      !options.id.empty())
    return true;
  if (settings.decimal || std::any_of(data.begin(), data.end(), is_split_number)) return false;
  refuse(dialect.file(), first->line,
         Message("{} may be one number or several columns; for columns add {--value N}, and for "
                 "one number add {}",
                 cite(first_line->cell(0)),
                 split.separator == ',' ? "{--decimal ,} or {--sep none}" : "{--sep none}"));
}

}  // namespace

Dialect detect_dialect(ByteSource& source, const ReadSettings& settings) {
  Dialect dialect{&source, settings.options.encoding, no_separator};
  const Sample lines = take_sample(dialect, settings, dialect_rows);
  if (lines.rows.empty()) refuse(dialect.file(), 0, "the file is empty");
  const std::string_view first = lines.rows.front().cell(0);
  if (first.starts_with('{') || first.starts_with("[{") || first == "[")
    refuse(dialect.file(), 0, "this is JSON; save the table as CSV");
  if (const auto given = settings.separator ? settings.separator : declared_separator(lines)) {
    dialect.separator = *given;
    return dialect;
  }
  const SeparatorScore split = best_split(dialect, settings, lines);
  // Split at its space, "1.2 kW" below "999 W" would lose its scale.
  if (split.separator == ' ' && !has_header(split.sample) && settings.options.values.empty()) {
    Sample quantities = lines;
    if (!take_units(quantities).empty()) return dialect;
  }
  const double unsplit = readable_bytes(lines, true);
  // `bare` means that the lines read best unsplit, as one number each. Counting such lines keeps
  // the digits in a title from outweighing them.
  const auto numbers = std::count_if(lines.rows.begin(), lines.rows.end(), [](const Row& row) {
    return row.kind(0) == CellKind::number;
  });
  const bool bare =
      unsplit > 0 && (unsplit >= split.score || 5 * numbers > 4 * std::ssize(lines.rows));
  if (!bare || is_table_of_numbers(dialect, settings, lines, split))
    dialect.separator = split.separator;
  return dialect;
}

}  // namespace emmsp::io
