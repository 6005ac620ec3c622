// What comes out of the grid module: regular series, end to end in one array.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "calendar/timeline.hpp"
#include "core/message.hpp"
#include "grid/earlier_grids.hpp"

namespace emmsp::grid {

/// A last step that is only partly over. Its sum so far is not among the series' values.
struct PartialStep {
  std::int64_t point = -1;  ///< Negative if there is none.
  double sum = 0;
  double share = 0;  ///< Of the step's time that is over.
};

struct TimedSeries {
  std::string id;  ///< The id, the value column's name, or both with a slash between them.
  /// Its part of the panel's values: one for each point of the timeline, with NaN for gaps. The
  /// first and the last are real values.
  std::span<const double> values;
  calendar::Timeline timeline;
  std::vector<Message> notes;  ///< Repairs and warnings, naming neither source nor series.
  /// If not empty, why the series is unusable; it then has no values. It names the source and row.
  Message error;
  std::size_t gaps = 0;  ///< Its NaNs, without those in an hour that the clocks skipped.
  std::shared_ptr<const EarlierGrids> earlier_grids{};  ///< Null if there are none.
  PartialStep partial{};
};

struct TimedPanel {
  TimedPanel() = default;
  // A copy's series would still point into the original's values.
  TimedPanel(const TimedPanel&) = delete;
  TimedPanel& operator=(const TimedPanel&) = delete;
  TimedPanel(TimedPanel&&) = default;
  TimedPanel& operator=(TimedPanel&&) = default;
  ~TimedPanel() = default;

  std::vector<TimedSeries> series;  ///< By id, then by value column.
  std::size_t series_per_id = 1;    ///< The number of value columns.
  std::vector<double> values;
  std::vector<std::size_t> offsets{0};  ///< Series i has values [offsets[i], offsets[i + 1]).

  std::vector<std::string> factor_names;
  std::vector<std::vector<std::string>> factor_words;  ///< As NumberColumn::words.
  /// An array for each factor, with NaN where missing. A series' part starts at the time of its
  /// first value and reaches to its last future row, so the factors have offsets of their own.
  std::vector<std::vector<double>> factors;
  std::vector<std::size_t> factor_offsets{0};

  std::vector<Message> notes;  ///< About the whole table.

  /// Series i's part of factor f.
  [[nodiscard]] std::span<const double> factor(std::size_t i, std::size_t f) const {
    return std::span(factors[f])
        .subspan(factor_offsets[i], factor_offsets[i + 1] - factor_offsets[i]);
  }

  /// Appends a series that has an error in place of values.
  void add_failed(std::string id, Message error) {
    series.push_back({std::move(id), {}, {}, {}, std::move(error)});
    offsets.push_back(offsets.back());
    factor_offsets.push_back(factor_offsets.back());
  }

  /// Adds a note about the whole table, unless it has that one.
  void add_note(Message note);

  /// Moves all series and notes of `other` to the end. The series' `values` are left to be set.
  void take_from(TimedPanel& other);
};

}  // namespace emmsp::grid
