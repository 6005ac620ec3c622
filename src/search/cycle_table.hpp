// At step p, a series is a matrix with a column for each cycle of p values, and a window is some
// neighbouring columns. Two windows' r then follows from their cycles' own r, two by two, and their
// cycles' means. This table holds those parts in single precision. Each is at most 1, so the error
// of an r has one bound, whatever the data.
#pragma once

#include <cstdint>
#include <span>

#include "analog/chunk.hpp"

namespace emmsp::search {

/// One series, cut into cycles at one phase, for windows of one length.
struct Sheet {
  int request = 0;  ///< The latest that it serves, whose query is its last window.
  int cycle_length = 0;
  int window_cycles = 0;
  int columns = 0;  ///< Padded with zeros.
  std::int64_t first_column = 0;
  std::int64_t first_cell = 0;

  /// A cycle's column holds its centred values as a unit vector. A window has the column of its
  /// first cycle, where it keeps two numbers for each of its cycles: the shares of its norm that
  /// lie within that cycle, and in that cycle's mean. The last row is 1 if the window may be used.
  KOKKOS_FUNCTION int within_row(int cycle) const { return cycle_length + 2 * cycle; }
  KOKKOS_FUNCTION int mean_row(int cycle) const { return within_row(cycle) + 1; }
  KOKKOS_FUNCTION int usable_row() const { return within_row(window_cycles); }
  KOKKOS_FUNCTION int rows() const { return usable_row() + 1; }

  /// The most that an r from this table can be off: a rounding for each term and each factor.
  [[nodiscard]] float error() const { return static_cast<float>(rows() + 8) * 0x1.1p-24F; }
};

struct CycleTable {
  device::Array<Sheet> sheets;
  device::Array<float> cells;

  KOKKOS_FORCEINLINE_FUNCTION float* row(const Sheet& sheet, int index) const {
    return cells.data() + sheet.first_cell + std::int64_t{index} * sheet.columns;
  }
};

class CycleTabulator {
 public:
  /// The sheets' columns and cells lie end to end.
  CycleTable tabulate(const analog::Chunk& chunk, std::span<const Sheet> sheets);

  /// A cycle's mean is kept in two parts, as a Window's is.
  struct Moments {
    double anchor;
    double offset;
    double squares;
  };

 private:
  device::Buffer<Sheet> sheets_{"emmsp::search::sheets"};
  device::Buffer<float> cells_{"emmsp::search::cycles"};
  device::Buffer<Moments> moments_{"emmsp::search::cycle_moments"};
};

}  // namespace emmsp::search
