// A pivot's rows, or its columns, with their labels in levels from the outermost to the innermost.
#pragma once

#include <cstddef>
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
  NumberLines numbers{0};        ///< A line for each entry.
  bool is_changed = false;       ///< It differs from how a plain table would be read.
  bool totals_are_sums = false;  ///< Its grand total adds up, and so is no mean.

  /// Sets each level's kind, by its labels and, for numbers, by its name or the levels above it.
  /// `names` has one for each level, which may be empty.
  void classify(const std::vector<std::string>& names);

  /// Repeats the labels above into empty ones, and marks the totals and headings.
  void resolve();

  [[nodiscard]] bool has(LabelKind kind) const;
  [[nodiscard]] bool is_dated() const;
  [[nodiscard]] std::size_t count_totals() const;

  /// Adds an entry's parts. Gives a label that is not of its level's kind, if there is one.
  std::optional<std::string> add_time(const Entry& entry, TimeParts& time) const;

  /// The month with which the years start, where the months go round within one year's label.
  [[nodiscard]] int first_month() const;
};

}  // namespace emmsp::io
