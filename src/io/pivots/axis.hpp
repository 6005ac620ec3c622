// A pivot's rows, or its columns, with their labels in levels from the outermost to the innermost.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/detect/totals.hpp"
#include "io/pivots/label.hpp"

namespace emmsp::io {

struct PivotAxis {
  struct Entry {
    std::vector<std::string> labels;
    std::size_t place = 0;  ///< A row's line, or a column's index.
    bool has_numbers = false;
    bool is_total = false;  ///< Or a heading with no numbers. Either is no data.
  };

  std::vector<Entry> entries;
  std::vector<LabelKind> levels;
  std::vector<std::string> names;  ///< For each level; empty where the table gives none.
  NumberLines numbers{0};          ///< A line for each entry.
  bool is_changed = false;         ///< It differs from how a plain table would be read.
  bool is_compact = false;         ///< Its levels stood in one row or column.
  bool totals_are_sums = false;    ///< Its grand total adds up, and so is no mean.

  /// Sets each level's kind, by its labels and, for numbers, by its name or the levels above it.
  void classify(std::vector<std::string> level_names);

  /// Repeats the labels above into empty ones, and marks the totals and headings.
  void resolve();

  /// For a header of several rows, marks the totals that a row of units or the like would hide.
  /// They are named as such, and have no other label at the `inner` level.
  void mark_totals(std::size_t inner);

  void drop_level(std::size_t level);

  /// Drops the levels of names that tell no entries apart: first units, then those that `may_drop`.
  void drop_needless_names(const std::function<bool(std::size_t level)>& may_drop);

  /// The different labels of a level, without those of totals.
  [[nodiscard]] std::size_t count_labels(std::size_t level) const;

  /// The first of that kind, or else the number of levels.
  [[nodiscard]] std::size_t level_of(LabelKind kind) const;

  [[nodiscard]] bool has(LabelKind kind) const { return level_of(kind) < levels.size(); }
  [[nodiscard]] bool is_dated() const;
  [[nodiscard]] std::size_t count_totals() const;

  /// Adds an entry's parts. Gives a label that is not of its level's kind, if there is one.
  std::optional<std::string> add_time(const Entry& entry, TimeParts& time) const;

  /// The month with which the years start, where the months go round within one year's label.
  [[nodiscard]] int first_month() const;
};

}  // namespace emmsp::io
