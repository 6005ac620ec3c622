// A table whose columns are already typed, such as a data frame, and how it becomes series.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/read.hpp"
#include "io/side/future.hpp"

namespace emmsp::io {

/// Stands among offsets from UTC for a time that has none.
inline constexpr std::int16_t no_offset = std::numeric_limits<std::int16_t>::min();

/// Times as the local clock showed them, in microseconds since 1970, or else points' numbers.
struct LocalTimes {
  std::vector<std::int64_t> local;
  std::vector<std::int16_t> offsets;  ///< In minutes.
  bool are_numbers = false;

  static std::int16_t offset_of(calendar::Zone zone) {
    return zone.kind == calendar::Zone::Notation::none ? no_offset : zone.minutes;
  }

  void add(calendar::Stamp time, calendar::Zone zone) {
    local.push_back(time);
    offsets.push_back(offset_of(zone));
  }
};

/// It views the caller's arrays. Members mean what they do in grid::Columns.
struct ColumnTable {
  struct NamedNumbers {
    std::string name;
    std::span<const double> rows;
    std::vector<std::string> words{};
  };

  std::string name;  ///< The argument's, for messages.
  std::vector<std::string> id_columns;
  grid::Ids ids;
  std::span<const std::uint32_t> id_of_row;
  std::span<const std::int64_t> times;
  std::string time_column;  ///< Its name, for errors.
  bool times_are_numbers = false;
  std::span<const std::int16_t> offsets;
  std::shared_ptr<const calendar::TimeZone> time_zone;  ///< The column's own, if its clocks change.
  std::vector<NamedNumbers> values;
  std::vector<NamedNumbers> factors;
};

/// What read() gives for a file with the same rows, without the facts.
Data read_table(const ColumnTable& frame, const ReadOptions& options, const Threads& threads);

/// The frame's columns as those of Future::columns.
Future future_of(const ColumnTable& frame);

/// A factor's column of text, as a file with the same cells gives it.
struct FactorCells {
  std::vector<std::string> words;  ///< Empty if the column holds numbers.
  std::vector<double> indices;     ///< Into them, for each distinct cell. NaN if it is missing.
  std::string note;
};

/// `counts` has each distinct cell's rows. With `forces_words` even numbers are words. `label`
/// stands for the column in messages.
FactorCells read_factor_cells(const std::vector<std::string>& cells,
                              std::span<const std::size_t> counts,
                              const std::vector<std::string>& na, bool forces_words,
                              const std::string& label);

/// Reads the distinct cells of a column of text as a file's times are read. It stops before the
/// first that is no time. `name` stands for the column in messages.
LocalTimes parse_times(const std::vector<std::string>& cells, const std::string& date_order,
                       const std::string& name);

}  // namespace emmsp::io
