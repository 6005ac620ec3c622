#include "io/detect/table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>
#include <unordered_set>

#include "core/wording.hpp"
#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/header.hpp"
#include "io/detect/units.hpp"
#include "io/text/number.hpp"

namespace emmsp::io {
namespace {

constexpr std::size_t table_rows = 2000;

bool holds_data(const Row& row) {
  return (!is_comment(row.cell(0)) || is_hash_number(row.cell(0))) &&
         (row.has(CellKind::number) || row.has(CellKind::time));
}

/// The kinds of cell that a row of data has, which tells it from titles, metadata and footers.
class Shape {
 public:
  explicit Shape(const std::vector<Row>& rows) {
    std::vector<Row> data;
    std::copy_if(rows.begin(), rows.end(), std::back_inserter(data), holds_data);
    if (data.empty()) return;
    // Metadata may outnumber the rows of a short table, so the later rows decide.
    const auto later = std::span<const Row>(data).subspan(data.size() > 8 ? data.size() / 2 : 0);
    kinds_ = usual_kinds(later);
    for (const CellKind kind : {CellKind::time, CellKind::number}) {
      for (int column = 0; key_ < 0 && column < std::ssize(kinds_); ++column) {
        const auto count = std::count_if(later.begin(), later.end(),
                                         [&](const Row& row) { return row.kind(column) == kind; });
        if (kinds_[column] == kind && (kind == CellKind::number || 2 * count >= std::ssize(later)))
          key_ = column;
      }
    }
  }

  [[nodiscard]] bool is_known() const { return key_ >= 0; }
  [[nodiscard]] bool has_dates() const { return kinds_[key_] == CellKind::time; }
  [[nodiscard]] std::span<const CellKind> kinds() const { return kinds_; }

  /// How many of the numeric columns hold this kind in a row.
  [[nodiscard]] int count(const Row& row, CellKind kind) const {
    int found = 0;
    for (int column = 0; column < std::ssize(kinds_); ++column) {
      found += kinds_[column] == CellKind::number && row.kind(column) == kind ? 1 : 0;
    }
    return found;
  }

  [[nodiscard]] bool fits(const Row& row) const {
    if (has_dates()) return row.kind(key_) == CellKind::time;
    return row.kind(key_) != CellKind::text &&
           (!is_comment(row.cell(0)) ||
            (kinds_[0] == CellKind::text && is_hash_number(row.cell(0)))) &&
           count(row, CellKind::number) > count(row, CellKind::text);
  }

  /// Whether a row between the header and the first that fits is data, but empty or mistyped.
  [[nodiscard]] bool is_odd_data(const Row& row) const {
    const std::string_view key = row.cell(key_);
    // Text in every column of numbers makes it a row of formats or widths, such as "20d" and "14n".
    if (has_dates())
      return starts_with_digit(key) &&
             (count(row, CellKind::number) > 0 || count(row, CellKind::text) == 0);
    return !is_unit(key) && !is_comment(key) &&
           (has_digit(key) || count(row, CellKind::text) == 0 || kinds_.size() == 1);
  }

 private:
  std::vector<CellKind> kinds_;
  int key_ = -1;  ///< The first column of dates, else the first of numbers.
};

std::size_t find_first_data_row(const std::vector<Row>& rows, const Shape& shape) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!shape.fits(rows[i])) continue;
    const bool next_fits = i + 1 == rows.size() || shape.fits(rows[i + 1]);
    // pandas writes ",0" above an index and a column with no name.
    if (i == 0 && rows[i].cell(0).empty() && rows.size() > 2 &&
        is_row_counter(std::span(rows).subspan(1), 0))
      continue;
    // Metadata such as "Latitude,52.5" is followed by a header with text over every number.
    const bool header_follows = !next_fits && !shape.has_dates() && shape.kinds().size() > 1 &&
                                shape.count(rows[i + 1], CellKind::number) == 0 &&
                                shape.count(rows[i + 1], CellKind::text) > 1;
    if (next_fits || (shape.count(rows[i], CellKind::number) > 0 && !header_follows)) return i;
  }
  return rows.size();
}

void name_columns(Table& table, const Row& header) {
  table.header_line = header.line;
  table.names = header.cells;
  if (table.names[0].starts_with('#') && table.names[0].size() > 1)
    table.names[0] = std::string(trim(table.names[0].substr(1)));
  if (table.dialect.separator == ' ' && table.names[0] == "#")
    table.names.erase(table.names.begin());
  if (std::ssize(table.names) + 1 == table.width()) {
    if (is_row_counter(table.rows, 0)) {
      table.names.insert(table.names.begin(), "");
    } else if (table.dialect.separator == ' ' && table.width() > 2 &&
               table.kinds[1] == CellKind::clock) {
      table.names.insert(table.names.begin() + 1, "");
    }
  }
  // Columns past the header are an error, which the full pass reports with the line.
  table.kinds.resize(
      std::max<std::size_t>(header.width(), std::min(table.kinds.size(), table.names.size())),
      CellKind::missing);
}

[[noreturn]] void refuse_without_data(const Dialect& dialect, const std::vector<Row>& rows) {
  if (rows.size() == 1) refuse(dialect.file(), rows[0].line, "there are no rows of data below it");
  const Row& row = rows[rows.size() / 2];
  refuse(dialect.file(), row.line,
         Message("no numbers were found, here in {} or in the rows around it; if the columns are "
                 "split wrongly, add {--sep CHARACTER}",
                 cite(row.cell(std::max(row.width() - 1, 0)))));
}

}  // namespace

std::vector<CellKind> usual_kinds(std::span<const Row> rows) {
  std::vector<std::array<int, 5>> counts;
  for (const Row& row : rows) {
    counts.resize(std::max<std::size_t>(counts.size(), row.width()));
    for (int column = 0, width = row.width(); column < width; ++column) {
      if (row.kind(column) != CellKind::missing)
        ++counts[column][static_cast<int>(row.kind(column))];
    }
  }
  std::vector<CellKind> kinds;
  kinds.reserve(counts.size());
  for (const auto& count : counts)
    kinds.push_back(
        static_cast<CellKind>(std::max_element(count.begin(), count.end()) - count.begin()));
  return kinds;
}

int first_remark_column(const Table& table) {
  int first = table.width();
  for (int column = first - 1; table.header_line != 0 && column > 0; --column) {
    const auto is_filled = [&](const Row& row) { return !row.cell(column).empty(); };
    if (!table.names[column].empty() ||
        4 * std::ranges::count_if(table.rows, is_filled) > std::ssize(table.rows))
      break;
    if (table.kinds[column] == CellKind::missing) first = column;
  }
  return first;
}

bool is_row_counter(std::span<const Row> rows, int column) {
  if (rows.size() < 2) return false;
  int expected = rows.front().cell(column) == "0" ? 0 : 1;
  return std::all_of(rows.begin(), rows.end(), [&](const Row& row) {
    return row.cell(column) == std::to_string(expected++);
  });
}

std::size_t count_distinct(const Table& table, int column) {
  std::unordered_set<std::string_view> cells;
  for (const Row& row : table.rows) cells.insert(row.cell(column));
  return cells.size();
}

std::size_t count_distinct(const Table& table, const std::vector<int>& columns) {
  std::unordered_set<std::string> keys;
  for (const Row& row : table.rows) {
    std::string key;
    for (const int column : columns) key.append(row.cell(column)) += '\n';
    keys.insert(std::move(key));
  }
  return keys.size();
}

bool advances(const std::vector<double>& values, bool evenly) {
  std::map<double, int> steps;
  int up = 0, down = 0, most = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    const double step = values[i] - values[i - 1];
    if (step == 0 || !std::isfinite(step)) continue;
    ++(step > 0 ? up : down);
    most = std::max(most, ++steps[std::round(std::log(std::abs(step)) * 8)]);
  }
  const int moves = up + down;
  return moves >= 2 && 4 * std::max(up, down) >= 3 * moves && (!evenly || 3 * most >= 2 * moves);
}

Table detect_table(const Dialect& dialect, const ReadSettings& settings) {
  Sample sample = take_sample(dialect, settings, table_rows);
  std::vector<std::string> units = take_units(sample);
  std::vector<Row>& rows = sample.rows;
  drop_filters(rows, [](const Row&) { return false; });
  const Shape shape(rows);
  std::size_t first = shape.is_known() ? find_first_data_row(rows, shape) : rows.size();
  if (first == rows.size()) refuse_without_data(dialect, rows);

  // Rows of missing values above the first number are data too. The header is sought above them,
  // since that search covers only a few rows.
  const auto is_empty_data = [&](const Row& row) {
    return !shape.has_dates() && shape.count(row, CellKind::text) == 0 &&
           shape.count(row, CellKind::number) == 0 && row.width() > 0;
  };
  std::size_t above = first;
  while (above > 0 && is_empty_data(rows[above - 1]) &&
         rows[above - 1].kind(0) == CellKind::missing)
    --above;
  const Row* const header =
      choose_header(std::span(rows).first(above), shape.kinds(), dialect.separator, settings);
  const std::size_t below_header = header != nullptr ? header - rows.data() + 1 : above;
  while (first > below_header && shape.is_odd_data(rows[first - 1])) --first;
  // If every row between the header and the data has a number, they are data with bad dates and not
  // metadata. The full pass will report them.
  const auto has_number = [&](const Row& row) { return shape.count(row, CellKind::number) > 0; };
  if (std::all_of(&rows[below_header], &rows[first], has_number)) first = below_header;

  Table table;
  table.dialect = dialect;
  table.units = std::move(units);
  table.first_line = rows[first].line;
  if (settings.aggregate == grid::Aggregate::count && settings.options.values.empty())
    table.value_columns = 0;
  table.is_sampled_whole = sample.is_whole_file;
  for (std::size_t i = first; i < rows.size(); ++i) {
    if (shape.fits(rows[i])) table.rows.push_back(std::move(rows[i]));
  }
  table.kinds = usual_kinds(table.rows);
  if (header != nullptr) name_columns(table, *header);
  table.names.resize(table.kinds.size());
  const auto skipped = std::count_if(&rows[below_header], &rows[first],
                                     [](const Row& row) { return row.width() > 0; });
  if (header != nullptr && skipped > 0) {
    table.notes.emplace_back("skipped {} of units or metadata between the header and {}",
                             count_of(skipped, "row"), table.file().describe(table.first_line));
  }
  return table;
}

std::string Table::label(int column) const {
  return names[column].empty() ? std::to_string(column + 1) : cite(names[column]);
}

std::string Table::argument(int column) const {
  const std::string& name = names[column];
  const auto is_safe = [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || !is_ascii(c);
  };
  const bool plain =
      !name.empty() && name.size() < 40 && std::all_of(name.begin(), name.end(), is_safe);
  return plain && std::count(names.begin(), names.end(), name) == 1 ? name
                                                                    : std::to_string(column + 1);
}

std::vector<double> numbers_in(std::span<const Row> rows, int column) {
  std::vector<double> values;
  for (const Row& row : rows) {
    if (const auto value = parse_any_number(row.cell(column))) values.push_back(*value);
  }
  return values;
}

}  // namespace emmsp::io
