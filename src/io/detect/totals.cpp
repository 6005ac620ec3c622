#include "io/detect/totals.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/words.hpp"
#include "io/text/number.hpp"

namespace emmsp::io {

bool is_pivot_corner(std::string_view cell) {
  return cell.size() < 40 &&
         is_one_of(plain_name(cell),
                   "row_labels zeilenbeschriftungen étiquettes_de_lignes etiquetas_de_fila "
                   "rótulos_de_linha etichette_di_riga rijlabels названия_строк");
}

std::optional<std::string_view> measure_in(std::string_view caption) {
  for (const std::string_view start :
       {"Sum of ", "Count of ", "Average of ", "Max of ", "Min of ", "Sum - ", "Count - ",
        "Average - ", "SUM of ", "Summe von ", "Summe - ", "Somme de ", "Suma de ", "Soma de ",
        "Somma di ", "Som van ", "Сумма по полю "}) {
    if (take_prefix(caption, start)) return caption;
  }
  return std::nullopt;
}

bool is_grand_total(std::string_view label) {
  // A pivot of several measures has one for each, such as "Total Sum of Sales".
  if (const std::size_t space = label.find(' ');
      space != std::string_view::npos && measure_in(label.substr(space + 1)))
    return is_total_label(label.substr(0, space));
  return label.size() < 30 &&
         is_one_of(
             plain_name(label),
             "grand_total total_result gesamtergebnis total_général total_general total_geral "
             "totale_complessivo eindtotaal общий_итог 総計 总计");
}

bool may_name_total(std::string_view label) {
  // Among several measures, a group's total is "North Sum of Sales".
  for (std::size_t space = 0; (space = label.find(' ', space + 1)) != std::string_view::npos;) {
    if (measure_in(label.substr(space + 1))) return true;
  }
  // LibreOffice says "North Result", and pandas "All".
  return is_total_label(label) || is_grand_total(label) || label.ends_with(" Result") ||
         label == "All";
}

char usual_decimal_mark(std::span<const Row> rows, char separator, const ReadSettings& settings) {
  if (settings.decimal) return *settings.decimal;
  int commas = 0;
  for (const Row& row : rows) {
    for (int column = 0; column < std::ssize(row.cells); ++column) {
      if (row.kind(column) != CellKind::number) continue;
      const MarkEvidence evidence = mark_evidence(row.cell(column));
      commas += evidence == MarkEvidence::comma ? 1 : evidence == MarkEvidence::point ? -1 : 0;
    }
  }
  return commas > 0 || (commas == 0 && separator == ';') ? ',' : '.';
}

void NumberLines::add_cell(std::string_view cell, char decimal) {
  constexpr double finest = 1e-9;
  const double read = parse_number(cell, decimal).value_or(0);
  const double number = numbers_.emplace_back(std::isfinite(read) ? read : 0);
  magnitudes_.back() += std::abs(number);
  while (last_digit_ > finest && std::abs(std::remainder(number, last_digit_)) > 1e-4 * last_digit_)
    last_digit_ /= 10;
}

void NumberLines::Sum::add(std::size_t line) {
  if (lines_.is_zero(line)) return;
  ++terms_;
  std::ranges::transform(sums_, lines_.numbers(line), sums_.begin(), std::plus());
}

double NumberLines::Sum::distance(std::size_t total, int times) const {
  const std::span<const double> totals = lines_.numbers(total);
  double all = 0;
  for (std::size_t i = 0; i < sums_.size(); ++i) all += std::abs(sums_[i] - times * totals[i]);
  return all;
}

bool NumberLines::Sum::equals(std::size_t total, int times) const {
  // Small counts lie within rounding of each other by chance, so the whole must agree closely too.
  constexpr double most_share = 0.05;
  const double rounding = terms_ > 1 ? lines_.last_digit_ * (terms_ + times) / 2 : 0;
  return std::ranges::equal(sums_, lines_.numbers(total),
                            [&](double sum, double one) {
                              return std::abs(sum - times * one) <= rounding + 1e-9 * std::abs(sum);
                            }) &&
         distance(total, times) <= most_share * times * lines_.magnitudes_[total];
}

bool NumberLines::Sum::dwarfs(std::size_t total, int times) const {
  return distance(total, times) > 10 * times * lines_.magnitudes_[total];
}

bool NumberLines::sums_neighbours(std::size_t line, int step,
                                  const std::vector<bool>& is_skipped) const {
  if (is_zero(line)) return false;
  Sum sum(*this);
  for (std::size_t next = line + step; next < size() && !sum.dwarfs(line); next += step) {
    if (is_skipped[next]) continue;
    sum.add(next);
    if (sum.equals(line)) return true;
  }
  return false;
}

std::optional<std::size_t> NumberLines::outer_total(const std::vector<bool>& is_skipped) const {
  constexpr std::size_t fewest_values = 6;
  std::vector<std::size_t> lines;
  for (std::size_t line = 0; line < size(); ++line) {
    if (!is_skipped[line] && !is_zero(line)) lines.push_back(line);
  }
  if (lines.size() < 3) return std::nullopt;
  for (const std::size_t total : {lines.front(), lines.back()}) {
    Sum sum(*this);
    for (const std::size_t line : lines) {
      if (line != total) sum.add(line);
    }
    if (sum.equals(total) &&
        std::set(numbers(total).begin(), numbers(total).end()).size() >= fewest_values)
      return total;
  }
  return std::nullopt;
}

std::vector<int> find_total_columns(const Table& table, const std::vector<int>& columns,
                                    const ReadSettings& settings) {
  if (columns.size() < 2) return {};
  const char decimal = usual_decimal_mark(table.rows, table.dialect.separator, settings);
  NumberLines lines(table.rows.size());
  std::vector<bool> is_named, is_total(columns.size());
  for (const int column : columns) {
    lines.add(decimal, [&](std::size_t row) { return table.rows[row].cell(column); });
    is_named.push_back(may_name_total(table.names[column]));
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    is_total[i] = is_named[i] &&
                  (is_grand_total(table.names[columns[i]]) ||
                   lines.sums_neighbours(i, -1, is_total) || lines.sums_neighbours(i, 1, is_named));
  }
  if (std::ranges::count(is_total, true) == 0) {
    if (const auto outer = lines.outer_total(is_total)) is_total[*outer] = true;
  }
  std::vector<int> totals;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (is_total[i]) totals.push_back(columns[i]);
  }
  return totals.size() < columns.size() ? totals : std::vector<int>();
}

}  // namespace emmsp::io
