#include "io/detect/units.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "calendar/names.hpp"
#include "core/words.hpp"
#include "io/text/number.hpp"

namespace emmsp::io {
namespace {

constexpr std::array<std::pair<std::string_view, double>, 13> unit_prefixes{{{"", 1},
                                                                             {"k", 1e3},
                                                                             {"M", 1e6},
                                                                             {"G", 1e9},
                                                                             {"T", 1e12},
                                                                             {"m", 1e-3},
                                                                             {"\u00b5", 1e-6},
                                                                             {"\u03bc", 1e-6},
                                                                             {"n", 1e-9},
                                                                             {"Ki", 0x1p10},
                                                                             {"Mi", 0x1p20},
                                                                             {"Gi", 0x1p30},
                                                                             {"Ti", 0x1p40}}};

/// The units that dashboards scale. A prefix would be squared in m², and "min" has none.
constexpr std::string_view scaled_units =
    "W Wh VA var varh V A Ah J Hz Pa bar g t l L m s B b bit B/s b/s bit/s bps";

bool is_unit_word(std::string_view word) {
  constexpr std::size_t longest = 16;
  if (word.empty() || word.size() > longest || calendar::month_named(word) != 0) return false;
  if (!take_suffix(word, "2")) take_suffix(word, "3");
  const auto is_part = [](char c) {
    return is_letter(c) || !is_ascii(c) || c == '/' || c == '%' || c == '.';
  };
  return !word.empty() && word[0] != '.' && std::ranges::all_of(word, is_part);
}

/// "12 m3" also reads as March 2012, but unlike "2012m3" is never meant so.
bool may_have_unit(const Row& row, int column) {
  const std::string_view cell = row.cell(column);
  return row.kind(column) == CellKind::text ||
         (row.kind(column) == CellKind::time && (cell.ends_with("m2") || cell.ends_with("m3")) &&
          (cell.size() != 6 || cell[3] == ' '));
}

}  // namespace

std::optional<Quantity> split_quantity(std::string_view cell) {
  // The last digit may be a power, as in m3.
  std::size_t last = cell.find_last_of("0123456789");
  if (last > 0 && last + 1 == cell.size() && is_letter(cell[last - 1]))
    last = cell.find_last_of("0123456789", last - 1);
  if (last == std::string_view::npos) return std::nullopt;
  Quantity quantity{cell.substr(0, last + 1), cell.substr(last + 1)};
  take_space(quantity.unit);
  if (!is_unit_word(quantity.unit) || !parse_any_number(quantity.number)) return std::nullopt;
  return quantity;
}

std::optional<double> unit_ratio(std::string_view other, std::string_view unit) {
  if (other == unit) return 1;
  for (const auto& [prefix, size] : unit_prefixes) {
    std::string_view base = unit;
    if (!take_prefix(base, prefix) || !is_one_of(base, scaled_units)) continue;
    for (const auto& [other_prefix, other_size] : unit_prefixes) {
      if (other.starts_with(other_prefix) && other.substr(other_prefix.size()) == base)
        return other_size / size;
    }
  }
  return std::nullopt;
}

std::vector<std::string> take_units(Sample& sample) {
  std::map<int, std::map<std::string, int>> counts;
  for (const Row& row : sample.rows) {
    for (int column = 0; column < std::ssize(row.cells); ++column) {
      if (!may_have_unit(row, column)) continue;
      if (const auto quantity = split_quantity(row.cell(column)))
        ++counts[column][std::string(quantity->unit)];
    }
  }
  std::vector<std::string> units;
  for (const auto& [column, of_unit] : counts) {
    const std::string& unit = std::ranges::max_element(of_unit, {}, [](const auto& entry) {
                                return entry.second;
                              })->first;
    int alike = 0, others = 0;
    for (const auto& [other, count] : of_unit) (unit_ratio(other, unit) ? alike : others) += count;
    for (const Row& row : sample.rows) others += row.kind(column) == CellKind::number ? 1 : 0;
    // Among names, a few such as "7 Eleven" show nothing.
    int texts = 0;
    for (const Row& row : sample.rows) texts += row.kind(column) == CellKind::text ? 1 : 0;
    if (alike < 2 || alike <= others || 2 * alike <= texts) continue;
    units.resize(column + 1);
    units[column] = unit;
    for (Row& row : sample.rows) {
      const auto quantity =
          may_have_unit(row, column) ? split_quantity(row.cell(column)) : std::nullopt;
      if (!quantity) continue;
      row.cells[column].resize(quantity->number.size());
      row.kinds[column] = CellKind::number;
    }
  }
  return units;
}

}  // namespace emmsp::io
