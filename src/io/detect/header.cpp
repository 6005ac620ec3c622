#include "io/detect/header.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <string>
#include <unordered_set>

#include "core/words.hpp"
#include "io/detect/totals.hpp"

namespace emmsp::io {
namespace {

constexpr int most_header_rows = 16;

/// The names that the user gave, which the header must hold.
std::set<std::string> wanted_names(const ReadOptions& options) {
  std::set<std::string> names{lowercase(options.time), lowercase(options.id)};
  for (const auto* list : {&options.values, &options.exog, &options.past_exog}) {
    for (const std::string& name : *list) names.insert(lowercase(name));
  }
  return names;
}

/// A header has a cell above some column of numbers, and no date above a column of dates.
bool may_be_header(const Row& row, std::span<const CellKind> kinds) {
  bool names_numbers = std::find(kinds.begin(), kinds.end(), CellKind::number) == kinds.end();
  for (int column = 0; column < std::ssize(kinds); ++column) {
    if (kinds[column] == CellKind::time && starts_with_digit(row.cell(column))) return false;
    names_numbers |= kinds[column] == CellKind::number && !row.cell(column).empty();
  }
  // A header may lack a name for row numbers, or for the clock after a date and a space.
  const bool one_short = row.width() + 1 == std::ssize(kinds) && row.width() > 1;
  const bool title = row.cell(0).starts_with("```") || row.cell(0).starts_with("sep=") ||
                     (row.width() == 1 && (row.cell(0).starts_with('#') ||
                                           (kinds.size() > 1 && kinds[0] != CellKind::number)));
  return !title && (names_numbers || one_short);
}

/// A comment names the columns only if it has a name for each. Between spaces, prose has many.
bool is_mere_comment(const Row& row, std::span<const CellKind> kinds, char separator) {
  if (!row.cell(0).starts_with('#')) return false;
  if (separator != ' ') return row.width() < std::ssize(kinds);
  const int names = row.width() - (row.cell(0) == "#" ? 1 : 0);
  const bool lacks_clock =
      names + 1 == std::ssize(kinds) && names > 1 && kinds[1] == CellKind::clock;
  return names != std::ssize(kinds) && !lacks_clock;
}

double header_score(const Row& row, std::span<const CellKind> kinds,
                    const std::set<std::string>& wanted) {
  std::unordered_set<std::string_view> seen;
  double score = row.width() > std::ssize(kinds) + 2 ? -0.5 : 0;
  for (int column = 0; column < std::ssize(kinds); ++column) {
    const std::string_view cell = row.cell(column);
    if (cell.empty() || !seen.insert(cell).second) continue;
    const bool is_text = row.kind(column) == CellKind::text;
    if (is_text && wanted.contains(lowercase(cell))) score += 1e7;
    if (value_name_rank(cell) > 0) score += 2;
    if (row.kind(column) == CellKind::time) score -= 2;  // "Release date,2024-09-30"
    if (kinds[column] != CellKind::text && is_time_name(cell) && !cell.ends_with(':')) score += 1.5;
    if (!is_unit(cell))
      score += !is_text ? 0.3 : is_digit(cell.back()) && kinds.size() == 1 ? 0.9 : 1;
  }
  return score;
}

}  // namespace

void drop_filters(std::vector<Row>& rows, bool (*is_header)(const Row&)) {
  const auto has_corner = [](const Row& row) {
    return std::ranges::any_of(row.cells, is_pivot_corner);
  };
  const auto has_number = [](const Row& row) { return row.has(CellKind::number); };
  const auto last = rows.begin() + std::min<std::ptrdiff_t>(std::ssize(rows), most_header_rows);
  const auto header = std::find_if(
      rows.begin(), last, [&](const Row& row) { return row.filled() > 2 || has_corner(row); });
  if (header == last) return;
  const auto data = std::find_if(header + 1, rows.end(), has_number);
  // A table whose header comes again has data above that too.
  const bool is_repeated = std::any_of(rows.begin(), header, [&](const Row& row) {
    return row.cell(0) == header->cell(0) && !row.cell(0).empty();
  });
  if (data == rows.end() || is_repeated ||
      !(has_corner(*header) || (is_header(*header) && data->filled() > 2)))
    return;
  rows.erase(std::remove_if(rows.begin(), header, has_number), header);
}

bool is_unit(std::string_view cell) {
  if (cell.empty() || cell.size() > 24) return false;
  if ((cell.front() == '[' && cell.back() == ']') || (cell.front() == '(' && cell.back() == ')'))
    return true;
  const std::string lower = lowercase(cell);
  return lower.starts_with("°") || lower.starts_with("deg") || lower.starts_with("yyyy") ||
         lower.ends_with("yyyy") || lower.starts_with("hh:") || lower.ends_with("/mwh") ||
         lower.ends_with("/kwh") || lower.ends_with("/s") ||
         is_one_of(lower,
                   "- % $ € £ w kw mw gw wh kwh mwh gwh kg mm cm km hpa m3 m³ usd eur gbp utc unit "
                   "units pcs");
}

const Row* choose_header(std::span<const Row> above, std::span<const CellKind> kinds,
                         char separator, const ReadSettings& settings) {
  const std::set<std::string> wanted = wanted_names(settings.options);
  const Row* best = nullptr;
  double best_score = -std::numeric_limits<double>::infinity();
  int rows_of_text = 0;
  for (auto row = above.rbegin(); row != above.rend() && rows_of_text < most_header_rows; ++row) {
    rows_of_text += row->has(CellKind::number) ? 0 : 1;
    // Once a likely header is found, stop at a blank line: what lies above that is metadata.
    if (best != nullptr && (row->width() == 0 || row->line + 1 < (row - 1)->line) &&
        best_score >= 1)
      break;
    if (!may_be_header(*row, kinds) || is_mere_comment(*row, kinds, separator)) continue;
    // Further up, a sentence may have the right number of words by chance.
    if (separator == ' ' && row->cell(0).starts_with('#') && row - above.rbegin() > 2) continue;
    const double score = header_score(*row, kinds, wanted);
    if (score > best_score) best = &*row, best_score = score;
  }
  return best;
}

}  // namespace emmsp::io
