// Reads a file with a row for each point in time: chooses its columns, and runs the full pass.
#include <memory>
#include <mutex>
#include <utility>

#include "grid/lookalikes.hpp"
#include "io/base/message.hpp"
#include "io/detect/columns.hpp"
#include "io/detect/suggestions.hpp"
#include "io/detect/time_reader.hpp"
#include "io/rows/column_parser.hpp"
#include "io/rows/facts.hpp"
#include "io/rows/layouts.hpp"
#include "io/rows/length.hpp"
#include "io/rows/time_rules.hpp"

namespace emmsp::io {
namespace {

std::vector<calendar::ParsedTime> sampled_times(const Table& table, const TimeColumns& columns) {
  std::vector<calendar::ParsedTime> times;
  if (!columns.has_stamps()) return times;
  for (const Row& row : table.rows) {
    if (const auto time = read_time(columns, row.views())) times.push_back(*time);
  }
  if (times.empty()) times.emplace_back();  // The full pass says what is wrong with them.
  return times;
}

}  // namespace

ParsedFile parse_column_layout(const Dialect& dialect, const ReadSettings& settings,
                               const Wanted& wanted, const TypedRows& typed_rows) {
  const auto table = std::make_shared<Table>(detect_table(dialect, settings));
  const ColumnRoles roles = choose_columns(*table, settings);
  ParsedFile parsed;
  parsed.notes = table->notes;
  parsed.notes.insert(parsed.notes.end(), roles.time.notes.begin(), roles.time.notes.end());
  parsed.notes.insert(parsed.notes.end(), roles.notes.begin(), roles.notes.end());
  if (roles.time.main >= 0) parsed.time_column = table->names[roles.time.main];
  grid::Columns& columns = parsed.columns;
  for (std::string& name : distinct_names(*table, roles.values))
    columns.values.push_back({std::move(name)});
  if (roles.counts_rows) columns.values[0].name = "count";
  for (std::string& name : distinct_names(*table, roles.factors))
    columns.factors.push_back(
        {std::move(name), {}, {}, roles.factor_words[columns.factors.size()]});
  parsed.factor_roles = roles.factor_roles;
  parsed.id_columns = distinct_names(*table, roles.ids);
  columns.times_are_numbers = !roles.time.has_stamps();
  parsed.options.vocabulary = file_vocabulary(table->file());
  // Worked out only when an error needs it, and then once for all series.
  const auto advice = std::make_shared<std::pair<std::mutex, Message>>();
  parsed.options.vocabulary.id_advice = [table, roles, advice] {
    auto& [mutex, flags] = *advice;
    const std::lock_guard lock(mutex);
    return flags.empty() ? flags = suggest_id_flags(*table, roles) : flags;
  };
  set_time_rules(sampled_times(*table, roles.time), roles.time.order, settings, parsed);
  if (roles.ids.empty()) check_length(*table, roles.values.size());
  ParsedFile unread = parsed;
  if (typed_rows && typed_rows(*table, roles, parsed)) {
    describe_lines(*table, settings.decimal.value_or('.'), parsed);
  } else {
    parsed = unread;
    // Without times, only the first cell tells a row of totals.
    const std::vector<int> keys = roles.time.main < 0 && table->kinds[0] == CellKind::text
                                      ? std::vector{0}
                                      : roles.time.used();
    table->dialect = dialect.only(columns_except(
        *table, {columns_except(*table, {keys, roles.ids, roles.values, roles.factors})}));
    const CoarseRows coarse = ColumnParser(*table, roles, settings, wanted, {}, parsed).run();
    // Rows of totals for coarser periods are known only after the pass, as the finest rows often
    // come last.
    if (coarse.has_any()) {
      parsed = std::move(unread);
      ColumnParser(*table, roles, settings, wanted, coarse, parsed).run();
    }
  }
  if (const auto warning = grid::lookalike_warning(columns.ids, parsed.rows_of_id))
    parsed.notes.push_back(*warning);
  describe_columns(*table, roles, parsed);
  return parsed;
}

}  // namespace emmsp::io
