// One chunk of a file with a row for each series, parsed ahead of its turn.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "io/detect/row_table.hpp"
#include "io/text/splitter.hpp"

namespace emmsp::io {

/// A row without the empty cells at its end.
Cells without_padding(Cells cells);

/// Fills `values` with a row's cells that hold values. With `keeps_gaps`, a short row is filled up
/// with empty ones.
void pick_values(const RowTable& rows, Cells cells, bool keeps_gaps,
                 std::vector<std::string_view>& values);

bool has_values_past_times(const RowTable& rows, Cells cells);

class RowDigest {
 public:
  struct ParsedRow {
    Splitter::Place place;
    std::string_view id;  ///< Empty if the row was not parsed, as only the parser can judge it.
    std::size_t first = 0;
    std::size_t count = 0;
  };

  /// `sees_all` is RowCollector's.
  RowDigest(const RowTable& rows, const ReadSettings& settings, bool sees_all, char mark)
      : rows_(rows), settings_(settings), sees_all_(sees_all), mark_(mark) {}

  /// Empties it. `skims` saves parsing when most series are expected to be unwanted.
  void reset(char mark, bool skims);

  void add(Cells cells, Splitter::Place place);

  [[nodiscard]] bool is_skimmed() const { return skims_; }
  [[nodiscard]] std::span<const ParsedRow> series() const { return series_; }
  [[nodiscard]] std::span<const double> values(const ParsedRow& series) const {
    return std::span(numbers_).subspan(series.first, series.count);
  }

 private:
  bool add_numbers();

  const RowTable& rows_;
  const ReadSettings& settings_;
  bool sees_all_;
  char mark_;
  bool skims_ = false;
  std::vector<ParsedRow> series_;
  std::vector<double> numbers_;
  std::vector<std::string_view> picked_;
};

}  // namespace emmsp::io
