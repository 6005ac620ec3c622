// Puts each row's value at its point in time, which makes a regular series.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "grid/coverage.hpp"
#include "grid/row_order.hpp"
#include "grid/spacing.hpp"
#include "grid/table_rules.hpp"
#include "grid/timed_panel.hpp"

namespace emmsp::grid {

class Placer {
 public:
  /// `sparse_rules` are from rules_for_sparse_series().
  Placer(const Columns& columns, const GridOptions& options, const TableRules& rules,
         const std::optional<TableRules>& sparse_rules);

  /// The series that were added, which the caller may take away at any time.
  TimedPanel& panel() { return panel_; }

  /// Appends to the panel the series of one id and value column, or the reason why there is none.
  /// The series' `values` are left for the caller to set, since the panel's array may still move.
  void add(std::string name, const IdRows& rows, std::size_t column);

 private:
  /// The rows [first, end) from the first value to the last.
  struct RowRange {
    std::size_t first = 0;
    std::size_t end = 0;
  };

  static bool is_real(double value) { return !std::isnan(value); }

  void append_series(const IdRows& rows, const NumberColumn& column, TimedSeries& series);
  void choose_rules(const IdRows& rows, const NumberColumn& column, RowRange extent);
  [[nodiscard]] RowRange without_strays(const IdRows& rows, const NumberColumn& column,
                                        RowRange extent) const;
  [[nodiscard]] RowRange find_extent(std::span<const double> values) const;
  void append_in_row_order(const IdRows& rows, std::span<const double> values, RowRange extent,
                           TimedSeries& series);
  void append_by_time(const IdRows& rows, const NumberColumn& column, RowRange extent,
                      TimedSeries& series);
  const Spacing& spacing_of(TimedRows rows);
  int find_points(const IdRows& rows, RowRange extent, bool is_exact, calendar::Binning& binning);
  [[nodiscard]] calendar::Stamp table_end_for(const IdRows& rows, RowRange extent,
                                              calendar::Frequency frequency) const;
  calendar::Timeline make_timeline(const IdRows& rows, RowRange extent, calendar::TimeGrid grid);
  void blank_skipped_times(TimedSeries& series);
  void append_points(const IdRows& rows, const NumberColumn& column, std::size_t first_row,
                     int points, Aggregate how, std::vector<double>& out);
  void fill_with_zeros(const calendar::Timeline& timeline);
  void blank_partial_steps(std::span<const Sources> sources, TimedSeries& series);
  int trim_gaps(std::size_t first_row_number);
  void note(Message message, bool is_about_table, TimedSeries& series);
  [[nodiscard]] std::span<double> appended_values();

  const Columns& columns_;
  const GridOptions& options_;
  const TableRules& rules_;
  const std::optional<TableRules>& sparse_rules_;
  TimedPanel panel_;
  // The rules that the present series follows. Either pointer may be null.
  const Coverage* coverage_ = nullptr;
  const Spacing* shared_spacing_ = nullptr;
  bool fills_zeros_ = false;
  /// The point of each row from the first value on. It is negative for a row that is left out.
  std::vector<int> points_;
  /// For each point that append_points() gave, how many values made it; -1 if it had no row.
  std::vector<int> counts_;
  /// Stamps that were seen lately and their spacing, each in the place that its hash gives.
  std::vector<std::tuple<calendar::Stamps, const Coverage*, Spacing>> spacings_;
};

}  // namespace emmsp::grid
