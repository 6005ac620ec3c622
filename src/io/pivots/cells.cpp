// A pivot whose columns give more than whole times. Each of its cells becomes a row.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>
#include <sstream>

#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/columns.hpp"
#include "io/pivots/writers.hpp"

namespace emmsp::io {
namespace {

/// A level of names on either axis.
struct NameLevel {
  const PivotAxis* axis;
  std::size_t level;

  [[nodiscard]] const std::string& name() const { return axis->names[level]; }

  [[nodiscard]] bool has_label(const auto& test) const {
    return std::ranges::any_of(axis->entries, [&](const PivotAxis::Entry& entry) {
      return !entry.is_total && test(entry.labels[level]);
    });
  }
};

class CellWriter {
 public:
  CellWriter(PivotFrame& frame, const PivotAxis& rows, const std::vector<std::size_t>& id_levels,
             const ReadSettings& settings)
      : frame_(frame), rows_(rows), columns_(frame.columns), settings_(settings) {
    for (const std::size_t level : id_levels) {
      if (settings.options.id != "none" || !rows.is_dated()) ids_.push_back({&rows, level});
    }
    for (std::size_t level = 0; level < columns_.levels.size(); ++level) {
      if (columns_.levels[level] == LabelKind::name) ids_.push_back({&columns_, level});
    }
    if (settings.side != SideFile::none) choose_measures();
  }

  PlainTable write() {
    const std::vector<std::string> id_names = names_of_ids();
    const std::size_t header_line = frame_.table.header_line, keys = ids_.size() + 1;
    Origin file = frame_.table.file().rewritten([places = places_, header_line, keys,
                                                 count = measures_.size()](CellPlace place) {
      const std::size_t first = (place.line - 2) * count;
      if (place.line < 2 || first >= places->size()) return CellPlace(header_line);
      const bool is_value = place.column >= static_cast<int>(keys);
      return is_value ? (*places)[first + place.column - keys] : CellPlace((*places)[first].line);
    });
    file.has_own_columns = false;
    TextWriter text(file, frame_.separator());
    for (const std::string& name : id_names) text.add(name);
    text.add("ds");
    for (const std::string& name : measures_) text.add(name);
    const int first_month = std::max(rows_.first_month(), columns_.first_month());
    frame_.for_rows([&](std::size_t index, Cells cells, std::size_t /*line*/) {
      if (const auto time = frame_.time_of(rows_, index))
        add_row(rows_.entries[index], *time, first_month, cells);
      if (!measure_level_) flush(text);
    });
    flush(text);
    frame_.note_untimed_columns();
    const bool fills_zeros = has_empty_cells_ && frame_.blanks_are_zeros(rows_, settings_);
    if (fills_zeros && !settings_.fill) frame_.notes.push_back(zeros_note("empty cells"));
    PlainTable plain = frame_.finish(text, rows_, columns_.count_totals(), 0, settings_);
    plain.shape = PlainTable::Shape::cells;
    plain.id_columns = id_names;
    plain.fills_zeros = fills_zeros;
    return plain;
  }

 private:
  struct PendingRow {
    std::vector<std::string> keys;
    std::vector<std::string> cells;  ///< For each measure, as are the places.
    std::vector<CellPlace> places;
  };

  [[nodiscard]] std::vector<std::string> typed_ids() const {
    std::vector<std::string> names;
    std::istringstream list(settings_.options.id);
    for (std::string name; std::getline(list, name, ',');) names.push_back(name);
    return names;
  }

  [[nodiscard]] bool is_named_id(const NameLevel& one) const {
    return is_one_of(plain_name(one.name()), "unique_id id") ||
           find_name(typed_ids(), one.name()) >= 0;
  }

  /// In a side file one level may name the factors or the amounts, and then gives the columns.
  void choose_measures() {
    const std::string caption = frame_.captioned_measure();
    const std::vector<std::string>& factors = settings_.options.exog;
    const bool is_budget = settings_.side == SideFile::budget;
    const auto names_measures = [&](const NameLevel& one) {
      if (is_named_id(one)) return false;
      // The columns of a pivot with times down are ids only where --id has a name left for them.
      if (!columns_.is_dated() && one.axis == &columns_ &&
          (ids_.size() > typed_ids().size() || columns_.count_labels(one.level) < 2))
        return true;
      const auto is_measure = [&](const std::string& label) {
        return settings_.names_factor(label) || measure_in(label);
      };
      return is_measure_heading(one.name()) || one.has_label(is_measure) ||
             (!is_budget && factors.empty() && caption.empty());
    };
    const auto found = std::find_if(ids_.rbegin(), ids_.rend(), names_measures);
    if (found == ids_.rend()) {
      const bool has_one_factor = factors.size() == 1 && factors[0].find(',') == std::string::npos;
      measures_ = {!caption.empty()               ? caption
                   : has_one_factor && !is_budget ? factors[0]
                                                  : "amount"};
      return;
    }
    measure_level_ = *found;
    ids_.erase(found.base() - 1);
    measures_.clear();
    for (const PivotAxis::Entry& entry : measure_level_->axis->entries) {
      const std::string& label = entry.labels[measure_level_->level];
      if (!entry.is_total && !label.empty() &&
          measure_of_.try_emplace(label, measures_.size()).second)
        measures_.emplace_back(measure_in(label).value_or(label));
    }
  }

  /// A compact pivot's levels and a header's have no names, so in a side file they take the names
  /// that --id has left.
  [[nodiscard]] std::vector<std::string> names_of_ids() const {
    std::vector<std::string> names, left = typed_ids();
    if (settings_.side == SideFile::none || left.size() != ids_.size()) left.clear();
    for (const NameLevel& one : ids_) {
      if (const int place = find_name(left, one.name()); place >= 0)
        left.erase(left.begin() + place);
    }
    for (auto next = left.begin(); const NameLevel& one : ids_) {
      const bool is_unnamed = !is_named_id(one) && (one.axis->is_compact || one.axis == &columns_);
      // A name of digits would be taken for a column's number.
      const bool is_unusable =
          std::ranges::all_of(one.name(), is_digit) || std::ranges::count(names, one.name()) > 0;
      names.push_back(is_unnamed && next != left.end() ? *next++
                      : is_unusable                    ? fmt::format("level {}", names.size() + 1)
                                                       : one.name());
    }
    return names;
  }

  void add_row(const PivotAxis::Entry& row, const TimeParts& time, int first_month, Cells cells) {
    for (const PivotAxis::Entry& column : columns_.entries) {
      const CellPlace place(row.place, static_cast<int>(column.place));
      const std::string_view cell = cell_at(cells, place.column);
      TimeParts whole = time;
      if (column.is_total || columns_.add_time(column, whole)) continue;
      has_empty_cells_ |= cell.empty();
      // A factor's coming rows must reach the horizon's end, though their cells may be empty.
      if (cell.empty() && (settings_.side != SideFile::factors ||
                           (rows_.is_dated() && columns_.is_dated()) || !row.has_numbers))
        continue;
      const auto label_of = [&](const NameLevel& one) -> const std::string& {
        return (one.axis == &rows_ ? row : column).labels[one.level];
      };
      std::vector<std::string> keys;
      keys.reserve(ids_.size() + 1);
      for (const NameLevel& one : ids_)
        keys.push_back(label_of(one).empty() ? "(blank)" : label_of(one));
      frame_.check_year(whole, first_month,
                        rows_.has(LabelKind::year) ? row.place : frame_.table.header_line);
      keys.push_back(whole.text(first_month));
      const std::size_t measure = measure_level_ ? measure_of_[label_of(*measure_level_)] : 0;
      // A cell that comes twice gets a second row, and the parser then deals with it.
      std::size_t& index = pending_of_.try_emplace(keys, pending_.size()).first->second;
      if (index < pending_.size() && !pending_[index].cells[measure].empty())
        index = pending_.size();
      if (index == pending_.size()) {
        pending_.push_back({keys, std::vector<std::string>(measures_.size()),
                            std::vector<CellPlace>(measures_.size(), place)});
      }
      pending_[index].cells[measure] = cell;
      pending_[index].places[measure] = place;
    }
  }

  void flush(TextWriter& text) {
    for (const PendingRow& row : pending_) {
      text.go_to_line(places_->size() / measures_.size() + 2);
      for (const std::string& key : row.keys) text.add(key);
      for (const std::string& cell : row.cells) text.add(cell);
      places_->insert(places_->end(), row.places.begin(), row.places.end());
    }
    pending_.clear();
    pending_of_.clear();
  }

  PivotFrame& frame_;
  const PivotAxis& rows_;
  const PivotAxis& columns_;
  const ReadSettings& settings_;
  std::vector<NameLevel> ids_;
  std::optional<NameLevel> measure_level_;
  std::vector<std::string> measures_{"y"};
  std::map<std::string, std::size_t> measure_of_;  ///< By label.
  std::vector<PendingRow> pending_;
  std::map<std::vector<std::string>, std::size_t> pending_of_;  ///< By keys.
  /// Where each value that was written came from.
  std::shared_ptr<std::vector<CellPlace>> places_ = std::make_shared<std::vector<CellPlace>>();
  bool has_empty_cells_ = false;
};

}  // namespace

PlainTable write_cells(PivotFrame& frame, const PivotAxis& rows,
                       const std::vector<std::size_t>& id_levels, const ReadSettings& settings) {
  const auto has_years = [](const PivotAxis& axis) {
    return axis.has(LabelKind::time) || axis.has(LabelKind::year);
  };
  if (!has_years(frame.columns) && !has_years(rows)) {
    refuse(frame.table.file(), frame.table.header_line,
           "the header does not say which year it is; write the year above the first of its "
           "columns, or write times like 2024-01");
  }
  return CellWriter(frame, rows, id_levels, settings).write();
}

std::optional<PlainTable> flatten_crossed(PivotFrame frame, const ReadSettings& settings) {
  const ReadOptions& options = settings.options;
  const PivotAxis& columns = frame.columns;
  if (frame.labels.empty() || frame.labels.size() > most_label_columns ||
      (!options.values.empty() && !options.takes_all_values()))
    return std::nullopt;
  const std::vector<int> ids = frame.named_ids(settings);
  // Text after the values is a remark, if there are labels before them.
  const int first_label = frame.labels[0];
  std::erase_if(frame.labels, [&](int column) {
    return first_label < frame.values[0] && column > frame.values[0] && !contains(ids, column) &&
           part_in_name(frame.table.names[column]) == TimePart::none;
  });
  PivotAxis rows = frame.sampled_rows();
  frame.classify(rows, ids);
  const auto is_shared = [&](LabelKind kind) { return is_dated(kind) && columns.has(kind); };
  const auto is_in_either = [&](LabelKind kind) { return rows.has(kind) || columns.has(kind); };
  if (!rows.is_dated() || std::ranges::any_of(rows.levels, is_shared) ||
      is_in_either(LabelKind::time) || !is_in_either(LabelKind::year) ||
      (is_in_either(LabelKind::day) && !is_in_either(LabelKind::month)))
    return std::nullopt;
  // Years that go down need a layout, since each month may be meant as a series. The parser of
  // --layout months needs help only with groups.
  const auto is_sparse = [](const PivotAxis::Entry& row) {
    return row.has_numbers && std::ranges::count(row.labels, "") > 0;
  };
  const bool has_groups = rows.is_compact || columns.has(LabelKind::name) || frame.is_marked() ||
                          std::ranges::any_of(rows.entries, is_sparse);
  if (rows.has(LabelKind::year) && !settings.series_in_rows && settings.side == SideFile::none &&
      !(options.layout == "months" && has_groups))
    return std::nullopt;

  if (settings.side == SideFile::none && options.id != "none")
    resolve(frame.table, "id", {options.id});
  rows = frame.read_rows(settings, true);
  frame.classify(rows, ids);
  rows.resolve();
  return write_cells(frame, rows, frame.id_levels(rows, ids), settings);
}

}  // namespace emmsp::io
