#include "io/detect/future_columns.hpp"

#include <algorithm>
#include <utility>

#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/spare_columns.hpp"
#include "io/text/number.hpp"

namespace emmsp::io {
namespace {

/// The columns of --future that the input lacks, without those that number its rows or dates.
std::vector<std::string> unmatched_names(const Table& table,
                                         const std::vector<std::string>& names) {
  std::vector<std::string> unmatched;
  for (const std::string& name : names) {
    const bool is_spare = is_one_of(plain_name(name), "1 id index unnamed_0 step weekday") ||
                          part_named(name) != TimePart::none;
    if (!is_spare && find_name(table.names, name) < 0) unmatched.push_back(cite(name));
  }
  return unmatched;
}

}  // namespace

void choose_factors_of_future(const Table& table, const ReadOptions& options,
                              ColumnRoles& columns) {
  std::vector<std::string> future_columns = options.future_columns;
  future_columns.insert(future_columns.end(), options.future_word_columns.begin(),
                        options.future_word_columns.end());
  if (future_columns.empty()) return;
  std::vector<int> unused;
  const std::vector<int> past = std::exchange(columns.factors, {});
  bool has_value = !columns.values.empty();
  for (const int column :
       columns_except(table, {columns.time.used(), columns.ids, columns.values, past})) {
    if (is_bookkeeping(table, columns.time, column) || may_be_keys(table, column)) continue;
    if (columns.values.empty() && value_name_rank(table.names[column]) > 1) {
      has_value = true;
    } else if (find_name(future_columns, table.names[column]) >= 0) {
      columns.factors.push_back(column);
    } else if (table.kinds[column] == CellKind::number ||
               read_truth(table.rows.front().cell(column))) {
      unused.push_back(column);
    }
  }
  if (columns.factors.empty()) {
    refuse(table.file(), table.header_line,
           Message("none of the columns of {--future} ({}) is a factor here, where the columns are "
                   "{}; a factor needs its past too, so give it one name in both files",
                   list_of(future_columns), list_columns(table, columns_except(table, {}))));
  }
  columns.factors.insert(columns.factors.end(), past.begin(), past.end());
  const std::vector<std::string> unmatched = unmatched_names(table, options.future_columns);
  if (unmatched.empty()) return;
  // If the value column has not been chosen yet, one of the unused columns will become it.
  if (unused.size() <= (has_value ? 0 : 1)) {
    columns.notes.emplace_back("left out {} of {--future}, since a factor needs its past too",
                               list_of(unmatched));
    return;
  }
  std::string factors;
  for (const int column : columns.factors)
    factors += (factors.empty() ? "" : ",") + table.argument(column);
  refuse(
      table.file(), table.header_line,
      Message("{--future} has {}, but this file has no such column, and has {} instead; give a "
              "factor one name in both files, or to leave it out add {}",
              list_of(unmatched), list_columns(table, unused), Message::option("exog", factors)));
}

}  // namespace emmsp::io
