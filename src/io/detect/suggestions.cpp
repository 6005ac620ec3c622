#include "io/detect/suggestions.hpp"

#include <algorithm>
#include <cmath>

#include "core/words.hpp"

namespace emmsp::io {
namespace {

/// Names of columns in which each sale has a number of its own.
constexpr std::string_view documents =
    "receipt invoice order ticket transaction trans txn bill booking reference ref document line "
    "row "
    "record serial beleg bon rechnung bestell auftrag facture factura pedido чек";

/// Names of columns whose values many sales share.
constexpr std::string_view owners =
    "sku store shop branch till register customer client account item product article station site "
    "kunden artikel filiale";

constexpr std::string_view amounts =
    "quantity qty units amount total sales revenue sold menge umsatz betrag";
constexpr std::string_view rates = "price per discount tax preis";

bool is_named_after(std::string_view name, std::string_view things) {
  std::string joined;
  for (const std::string& word : words_of(name)) joined += word;
  std::string_view thing = joined;
  for (const char* ending : {"id", "no", "nr", "num", "number", "nummer", "code", "key"}) {
    if (take_suffix(thing, ending)) break;
  }
  return is_one_of(thing, things);
}

bool has_word(std::string_view name, std::string_view list) {
  const std::vector<std::string> words = words_of(name);
  return std::any_of(words.begin(), words.end(),
                     [&](const std::string& word) { return is_one_of(word, list); });
}

bool holds_whole_numbers(const Table& table, int column) {
  const std::vector<double> values = numbers_in(table.rows, column);
  return std::all_of(values.begin(), values.end(), [](double v) { return v == std::floor(v); });
}

}  // namespace

bool holds_labels(const Table& table, int column) {
  const std::string& name = table.names[column];
  const std::vector<std::string> words = words_of(name);
  const bool is_named = is_named_after(name, documents) || is_named_after(name, owners) ||
                        (!words.empty() && is_one_of(words.back(), "id code zip postcode ean upc"));
  return is_named && holds_whole_numbers(table, column);
}

int likeliest_value(const Table& table, const std::vector<int>& numeric) {
  const auto rank = [&](int column) {
    if (holds_labels(table, column) || count_distinct(table, column) <= 1) return 0;
    const std::string& name = table.names[column];
    if (has_word(name, amounts) && !has_word(name, rates)) return 3;
    const std::vector<double> values = numbers_in(table.rows, column);
    return values.size() >= 10 && advances(values, true) ? 1 : 2;
  };
  int best = numeric.front(), best_rank = 0;
  for (const int column : numeric) {
    if (const int its_rank = rank(column); its_rank > best_rank)
      best = column, best_rank = its_rank;
  }
  return best;
}

Message suggest_id_flags(const Table& table, const ColumnRoles& columns) {
  std::vector<int> keys = columns.time.used();
  keys.insert(keys.end(), columns.ids.begin(), columns.ids.end());
  // In a file of many series sorted by time, the sample may show each id only once.
  const bool has_few_times = count_distinct(table, keys) <= 2;
  // In one sorted by series, the sample may show no repeat that a column could tell apart.
  const auto are_distinct = [&](const std::vector<int>& some) {
    return 10 * count_distinct(table, some) >= 9 * table.rows.size();
  };
  const bool shows_repeats = !are_distinct(keys);
  // The best id is a column that makes nine in ten rows distinct. After that comes text, and then
  // numbers. A column with a value of its own on most rows would give series of one point.
  const auto rank = [&](int column) {
    const std::size_t distinct = count_distinct(table, column);
    const bool is_text = table.kinds[column] == CellKind::text;
    if ((2 * distinct > table.rows.size() && !(has_few_times && is_text)) ||
        (distinct == 1 && table.is_sampled_whole) || table.kinds[column] == CellKind::missing ||
        is_named_after(table.names[column], documents))
      return 0;
    const std::string& name = table.names[column];
    if (!is_text &&
        (has_word(name, amounts) || has_word(name, rates) || !holds_whole_numbers(table, column)))
      return 0;
    std::vector<int> with_it = keys;
    with_it.push_back(column);
    const bool tells_apart = shows_repeats && are_distinct(with_it);
    const bool is_label = is_text || holds_labels(table, column);
    return tells_apart || is_label
               ? (tells_apart ? 8 : 0) + (is_label ? 4 : 0) + (distinct > 1 ? 2 : 1)
               : 0;
  };
  int best = -1, best_rank = 0;
  for (const int column : columns_except(table, {keys, columns.values, columns.factors})) {
    if (const int its_rank = rank(column); its_rank > best_rank)
      best = column, best_rank = its_rank;
  }
  std::string ids;
  for (const int column : columns.ids) ids += table.argument(column) + ',';
  return Message::option("id", ids + (best < 0 ? "COLUMN" : table.argument(best)));
}

}  // namespace emmsp::io
