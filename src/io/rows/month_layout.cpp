// The full pass over a file with a row for each year and a column for each month.
#include <algorithm>
#include <cmath>

#include "io/base/message.hpp"
#include "io/detect/columns.hpp"
#include "io/detect/month_table.hpp"
#include "io/detect/suggestions.hpp"
#include "io/rows/extra_cells.hpp"
#include "io/rows/facts.hpp"
#include "io/rows/id_index.hpp"
#include "io/rows/layouts.hpp"
#include "io/rows/row_collector.hpp"
#include "io/rows/stray_rows.hpp"
#include "io/rows/time_rules.hpp"
#include "io/rows/value_reader.hpp"

namespace emmsp::io {
namespace {

class YearParser {
 public:
  YearParser(const MonthTable& months, const ReadSettings& settings, const Wanted& wanted,
             ParsedFile& parsed)
      : months_(months),
        table_(months.table),
        settings_(settings),
        wanted_(wanted),
        parsed_(parsed),
        values_(table_, settings, months.columns),
        strays_(table_),
        ids_(months.ids, parsed.columns.ids),
        collector_(parsed) {}

  void run() {
    Records records(table_.dialect, table_.first_line);
    while (records.next()) take(records.cells(), records.line());
    collector_.finish();
    strays_.add_notes(parsed_.notes);
    parsed_.notes.insert(parsed_.notes.end(), values_.notes().begin(), values_.notes().end());
    describe_text(records.text(), table_, values_.mark(0), parsed_);
  }

 private:
  void take(Cells cells, std::size_t line) {
    if (std::all_of(cells.begin(), cells.end(), [](std::string_view cell) { return cell.empty(); }))
      return;
    const std::string_view label = cell_at(cells, months_.year);
    const std::optional<int> year = read_year(label);
    // A footer may start with a year too, but then has no cells under the months.
    if (!year || cells.size() == 1) {
      if (!year && strays_.skip_known(cells, label, line)) return;
      strays_.skip_as_footer(
          line, Message("{} is not a year followed by its months; correct or remove the row",
                        cite(label)));
      return;
    }
    strays_.expect_no_footer();
    const std::size_t id = ids_.find(cells);
    if (id == ids_.size()) {
      ids_.add();
      parsed_.rows_of_id.push_back(0);
    }
    parsed_.rows_of_id[id] += months_.columns.size();
    if (table_.dialect.separator == ',' && std::ssize(cells) > table_.width()) {
      if (const auto problem = find_shifted_cells(table_, months_.ids, cells))
        parsed_.faults.of_id.try_emplace(id, locate(table_.file(), line, *problem));
    }
    if (table_.dialect.separator == ' ' && std::ssize(cells) <= months_.columns.back())
      doubt_short_row(*year, line);
    for (std::size_t slot = 0; slot < months_.columns.size(); ++slot)
      take_month(id, *year, slot, cell_at(cells, months_.columns[slot]), line);
    collector_.merge_now_and_then();
  }

  /// Between spaces an empty cell cannot be seen, so later cells move to earlier months.
  void doubt_short_row(int year, std::size_t line) {
    const Message problem("{} lacks some months, and spaces do not show which", year);
    if (line == table_.first_line && year < read_year(table_.rows.back().cell(months_.year)))
      refuse(table_.file(), line, Message("{}; write NA for them", problem));
    if (months_.columns.back() + 1 < table_.width() && parsed_.notes.empty())
      parsed_.notes.emplace_back(
          "{}, so its cells are taken as the first ones; if any is a season or a total, write NA "
          "for the missing months",
          problem);
  }

  void take_month(std::size_t id, int year, std::size_t slot, std::string_view cell,
                  std::size_t line) {
    const calendar::ParsedTime time = months_.time_of(year, slot);
    if (collector_.sees_all()) collector_.see(id, time, line, !settings_.means_missing(cell));
    const auto& cutoff = parsed_.options.cutoff;
    if (!wanted_(id) || (cutoff && cutoff->excludes(time.local, time.zone))) return;
    const std::optional<double> value = values_.read(slot, cell);
    if (!value && !parsed_.faults.of_id.contains(id))
      parsed_.faults.of_id[id] = locate(table_.file(), line, values_.explain(slot, cell));
    if (!months_.ids.empty()) parsed_.columns.id_of_row.push_back(static_cast<std::uint32_t>(id));
    parsed_.add_time(time, line);
    parsed_.columns.values[0].rows.push_back(value.value_or(NAN));
  }

  const MonthTable& months_;
  const Table& table_;
  const ReadSettings& settings_;
  const Wanted& wanted_;
  ParsedFile& parsed_;
  ValueReader values_;
  StrayRows strays_;
  IdIndex ids_;
  RowCollector collector_;
};

}  // namespace

ParsedFile parse_month_layout(const Dialect& dialect, const ReadSettings& settings,
                              const Wanted& wanted) {
  const MonthTable months = detect_month_table(dialect, settings);
  ParsedFile parsed;
  parsed.columns.values = {{"y"}};
  parsed.options.vocabulary = file_vocabulary(months.table.file());
  parsed.options.vocabulary.id_advice = [flags = suggest_id_flags(months.table, months.roles())] {
    return flags;
  };
  const int year = *read_year(months.table.rows.front().cell(months.year));
  const std::vector times{months.time_of(year, 0)};
  set_time_rules(times, calendar::DateOrder::dmy, settings, parsed);
  YearParser(months, settings, wanted, parsed).run();
  if (parsed.rows_of_id.empty())
    refuse(months.table.file(), months.table.first_line, "there are no rows of data");
  parsed.facts.push_back({"layout", "months"});
  describe_columns(months.table, months.roles(), parsed);
  return parsed;
}

}  // namespace emmsp::io
