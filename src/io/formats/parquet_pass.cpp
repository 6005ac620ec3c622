#include "io/formats/parquet_pass.hpp"

#include <algorithm>
#include <cmath>

#include "core/words.hpp"
#include "io/base/limits.hpp"
#include "io/detect/coarse_rows.hpp"
#include "io/rows/id_index.hpp"
#include "io/rows/length.hpp"
#include "io/rows/number_rules.hpp"
#include "io/rows/row_collector.hpp"
#include "io/rows/time_cache.hpp"

namespace emmsp::io {
namespace {

class TypedPass {
 public:
  TypedPass(const Table& table, const ColumnRoles& roles, const ReadSettings& settings,
            const Wanted& wanted, ParsedFile& parsed)
      : table_(table),
        roles_(roles),
        settings_(settings),
        wanted_(wanted),
        parsed_(parsed),
        ids_(roles.ids, parsed.columns.ids),
        collector_(parsed),
        time_cache_(roles.time),
        times_(roles.time.used()),
        numeric_(roles.values),
        cells_(table.width()) {
    numeric_.insert(numeric_.end(), roles.factors.begin(), roles.factors.end());
    numbers_.resize(numeric_.size());
    for (auto* list : {&parsed.columns.values, &parsed.columns.factors}) {
      for (grid::NumberColumn& column : *list) outputs_.push_back(&column.rows);
    }
  }

  bool run(ParquetTable& file) {
    constexpr int batch_rows = 1 << 13;
    const std::vector<int> used =
        columns_except(table_, {columns_except(table_, {times_, roles_.ids, numeric_})});
    ParquetTable::Batches batches(file, used, batch_rows);
    columns_.resize(table_.width());
    expected_rows_ = file.rows();
    while (batches.next()) {
      for (std::size_t i = 0; i < used.size(); ++i) columns_[used[i]] = &batches.cells[i];
      if (!read_numbers(batches.rows()) || !read_ids(batches.rows()) || !read_times(batches.rows()))
        return false;
      store();
      line_ += batches.rows();
      collector_.merge_now_and_then();
      if (const auto& progress = settings_.resources.progress)
        progress(std::min(static_cast<double>(line_) / static_cast<double>(expected_rows_), 1.0));
    }
    if (coarse_.has_any() || ids_.size() == 0) return false;
    collector_.finish();
    return true;
  }

 private:
  bool read_numbers(std::int64_t rows) {
    const std::vector<double>& marks = settings_.missing_numbers;
    for (std::size_t slot = 0; slot < numeric_.size(); ++slot) {
      const bool is_value = slot < roles_.values.size();
      const bool is_counted = is_value && settings_.aggregate == grid::Aggregate::count;
      numbers_[slot].assign(rows, 1);
      if (is_value && roles_.counts_rows) continue;
      if (is_value && table_.kinds[numeric_[slot]] == CellKind::text) return false;
      if (!columns_[numeric_[slot]]->read_numbers(numbers_[slot])) return false;
      for (double& number : numbers_[slot]) {
        const bool is_missing = !std::isfinite(number) || std::ranges::count(marks, number) > 0;
        number = is_missing ? no_value : is_counted ? 1 : number;
      }
    }
    return true;
  }

  bool read_ids(std::int64_t rows) {
    id_of_row_.assign(rows, 0);
    if (roles_.ids.empty()) return ids_.size() > 0 || (ids_.find(cells_) == 0 && add_id());
    for (std::int64_t row = 0; row < rows; ++row) {
      const auto repeats = [&](int column) { return columns_[column]->repeats(row); };
      if (row > 0 && std::ranges::all_of(roles_.ids, repeats)) {
        id_of_row_[row] = id_of_row_[row - 1];
        continue;
      }
      for (const int column : roles_.ids) cells_[column] = trim(columns_[column]->text(row));
      id_of_row_[row] = static_cast<std::uint32_t>(ids_.find(cells_));
      if (id_of_row_[row] == ids_.size() && !add_id()) return false;
    }
    return true;
  }

  bool read_time(std::int64_t row, calendar::ParsedTime& time) {
    if (times_.size() == 1 && columns_[times_[0]]->has_stamps())
      return columns_[times_[0]]->read_time(row, time);
    for (const int column : times_) cells_[column] = trim(columns_[column]->text(row));
    if (!time_cache_.read(cells_, time)) return false;
    coarse_.add(id_of_row_[row], time);
    return true;
  }

  /// Also counts the rows, and lists those that are kept.
  bool read_times(std::int64_t rows) {
    const std::span values = std::span(numbers_).first(roles_.values.size());
    const auto& cutoff = parsed_.options.cutoff;
    kept_.clear();
    stamps_.clear();
    zones_.clear();
    for (std::int64_t row = 0; row < rows; ++row) {
      calendar::ParsedTime time;
      if (!read_time(row, time)) return false;
      settings_.localize(time);
      const std::size_t id = id_of_row_[row], line = line_ + row;
      if (++parsed_.rows_of_id[id] > limits::points) refuse_length(table_, line);
      const auto has_value = [&](const auto& numbers) { return !std::isnan(numbers[row]); };
      if (collector_.sees_all())
        collector_.see(id, time, line, std::ranges::any_of(values, has_value));
      const bool is_past = cutoff && cutoff->excludes(time.local, time.zone);
      if (wants_id_[id] == 0 || (is_past && roles_.factors.empty())) continue;
      for (std::size_t slot = 0; slot < values.size(); ++slot) {
        if (is_past || wants_series_[id * values.size() + slot] == 0) values[slot][row] = no_value;
      }
      if (time.zone.kind != calendar::Zone::Notation::none) {
        zones_.resize(kept_.size());
        zones_.push_back(time.zone);
      }
      kept_.push_back(static_cast<std::uint32_t>(row));
      stamps_.push_back(time.local);
    }
    return true;
  }

  void store() {
    const auto copy = [&](const auto& from, auto& to) {
      std::ranges::transform(kept_, grow(to, kept_.size()).begin(),
                             [&](std::uint32_t row) { return from[row]; });
    };
    parsed_.add_times(stamps_, zones_, kept_, line_);
    if (!roles_.ids.empty()) copy(id_of_row_, parsed_.columns.id_of_row);
    for (std::size_t slot = 0; slot < numeric_.size(); ++slot) {
      if (!roles_.ids.empty() || slot >= roles_.values.size() || wants_series_[slot] != 0)
        copy(numbers_[slot], *outputs_[slot]);
    }
  }

  bool add_id() {
    ids_.add();
    parsed_.rows_of_id.push_back(0);
    wants_id_.push_back(0);
    for (std::size_t slot = 0; slot < roles_.values.size(); ++slot) {
      wants_series_.push_back(wanted_(wants_series_.size()) ? 1 : 0);
      wants_id_.back() |= wants_series_.back();
    }
    if (ids_.size() == 1 && wants_id_[0] != 0 && !settings_.aggregate)
      parsed_.reserve(expected_rows_, true,
                      [&](std::size_t slot) { return wants_series_[slot] != 0; });
    return !ids_.is_blank();
  }

  const Table& table_;
  const ColumnRoles& roles_;
  const ReadSettings& settings_;
  const Wanted& wanted_;
  ParsedFile& parsed_;
  IdIndex ids_;
  RowCollector collector_;
  CoarseRows coarse_;
  TimeCache time_cache_;
  std::vector<int> times_;
  std::vector<int> numeric_;  ///< The values, then the factors. Each is a slot.
  std::vector<ArrowCells*> columns_;
  std::vector<std::string_view> cells_;  ///< The present row's ids and times, by column.
  std::vector<std::vector<double>> numbers_;
  std::vector<std::vector<double>*> outputs_;
  std::vector<std::uint8_t> wants_id_;
  std::vector<std::uint8_t> wants_series_;
  std::vector<std::uint32_t> id_of_row_;  ///< For the present batch, as are the next three.
  std::vector<std::uint32_t> kept_;
  std::vector<calendar::Stamp> stamps_;
  std::vector<calendar::Zone> zones_;
  std::size_t line_ = 2;  ///< Of the batch's first row. The header is line 1.
  std::size_t expected_rows_ = 0;
};

}  // namespace

bool read_typed_rows(ParquetTable& file, const Table& table, const ColumnRoles& roles,
                     const ReadSettings& settings, const Wanted& wanted, ParsedFile& parsed) {
  const bool has_words =
      std::ranges::any_of(roles.factor_words, [](auto& all) { return !all.empty(); });
  if (table.header_line != 1 || table.first_line != 2 || roles.time.main < 0 || has_words)
    return false;
  return TypedPass(table, roles, settings, wanted, parsed).run(file);
}

}  // namespace emmsp::io
