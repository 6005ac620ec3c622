// Puts each row's value at its point in time, which makes a regular series.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "grid/row_order.hpp"
#include "grid/spacing.hpp"
#include "grid/timed_panel.hpp"

namespace emmsp::grid {

class Placer {
 public:
  Placer(const Columns& columns, const Options& options, TimedPanel& panel)
      : columns_(columns), options_(options), panel_(panel) {}

  /// Appends to the panel the series of one id and value column, or the reason why there is none.
  /// The series' `values` are left for the caller to set, since the panel's array may still move.
  void add(std::string name, const IdRows& rows, std::size_t column);

 private:
  /// The rows [first, end) from the first value to the last.
  struct Extent {
    std::size_t first = 0;
    std::size_t end = 0;
  };

  void append_series(const IdRows& rows, std::span<const double> values, TimedSeries& series);
  [[nodiscard]] Extent find_extent(std::span<const double> values) const;
  void append_in_row_order(const IdRows& rows, std::span<const double> values, Extent extent,
                           TimedSeries& series);
  void append_by_time(const IdRows& rows, std::span<const double> values, Extent extent,
                      TimedSeries& series);
  const Spacing& spacing_of(TimedRows rows);
  void find_points(const IdRows& rows, Extent extent, calendar::Binning& binning);
  [[nodiscard]] calendar::Timeline make_timeline(const IdRows& rows, Extent extent,
                                                 calendar::TimeGrid grid) const;
  [[nodiscard]] std::span<const double> appended_values() const;

  const Columns& columns_;
  const Options& options_;
  TimedPanel& panel_;
  /// The point of each row from the first value on, or -1 for a row that is left out.
  std::vector<int> points_;
  calendar::Stamps last_stamps_;  ///< Those that `last_spacing_` was chosen for.
  Spacing last_spacing_;
};

}  // namespace emmsp::grid
