// Sums and updates over a whole matrix, vectorised along its rows. `columns` must be padded. To
// "wait" is to end with a team barrier, after which every thread sees the result.
#pragma once

#include "device/tiles.hpp"
#include "fit/ridge/matrix.hpp"

namespace emmsp::fit {

/// The sum of term(row, column, value) down one vector of columns, by one thread. It is kept in
/// several parts, so that neither an addition nor a read need wait for the one before.
template <int parts, class Term>
KOKKOS_FORCEINLINE_FUNCTION device::Lanes<double> sum_column(Matrix matrix, int rows, int column,
                                                             const Term& term) {
  const auto term_at = [&](int row) {
    return term(row, column, device::load(&matrix(row, column)));
  };
  device::Lanes<double> sums[parts] = {};
  int row = 0;
  for (; row + parts <= rows; row += parts) {
    EMMSP_UNROLL
    for (int i = 0; i < parts; ++i) sums[i] += term_at(row + i);
  }
  for (; row < rows; ++row) sums[0] += term_at(row);
  EMMSP_UNROLL
  for (int i = 1; i < parts; ++i) sums[0] += sums[i];
  return sums[0];
}

/// Writes that sum for each column, and waits for the team.
template <class Term>
KOKKOS_FORCEINLINE_FUNCTION void sum_columns(const device::Team& team, Matrix matrix, int rows,
                                             int columns, double* sums, const Term& term) {
  constexpr int width = device::lane_count<double>;
  device::for_each(team, columns / width, [&](int vector) {
    device::store(sums + vector * width, sum_column<device::tiles::column_sums_in_flight>(
                                             matrix, rows, vector * width, term));
  });
  team.team_barrier();
}

/// Sets the cells to `source_for(row)(column)`, which gives one or a few at a time. Does not wait.
template <class SourceFor>
KOKKOS_FORCEINLINE_FUNCTION void fill(const device::Team& team, Matrix matrix, int rows,
                                      int columns, const SourceFor& source_for) {
  using Value = decltype(source_for(0)(0));
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a Value may be a single double.
  constexpr int width = sizeof(Value) / sizeof(double);
  if constexpr (device::is_gpu) {
    // A write might change a later read, so a plain loop would wait for memory at every cell. Here
    // a thread reads several values, and then writes them.
    constexpr int in_flight = device::tiles::cells_in_flight / width;
    const int in_row = columns / width;
    if (in_row == 0) return;
    const int row_stride = team.team_size() / in_row;
    const int stride = team.team_size() % in_row;
    for (int row = team.team_rank() / in_row, at = team.team_rank() % in_row; row < rows;) {
      Value values[in_flight];
      int places[in_flight];
      int own_row = 0;
      int own_column = 0;
      EMMSP_UNROLL
      for (int i = 0; i < in_flight; ++i) {
        // Past the end, the thread repeats its last value, which spares the reads a branch.
        own_column = row < rows ? at * width : own_column;
        own_row = row < rows ? row : own_row;
        values[i] = source_for(own_row)(own_column);
        places[i] = own_row * matrix.pitch + own_column;
        at += stride;
        row += row_stride + (at >= in_row ? 1 : 0);
        at -= at >= in_row ? in_row : 0;
      }
      EMMSP_UNROLL
      for (int i = 0; i < in_flight; ++i)
        *reinterpret_cast<Value*>(matrix.data + places[i]) = values[i];
    }
  } else {
    for (int row = 0; row < rows; ++row) {
      const auto source = source_for(row);
      double* cells = &matrix(row, 0);
      for (int column = 0; column < columns; column += width)
        device::store_as(cells + column, source(column));
    }
  }
}

/// Replaces each value in the first `rows` rows by change(row, column, value), and waits.
template <class Change>
KOKKOS_FORCEINLINE_FUNCTION void transform(const device::Team& team, Matrix matrix, int rows,
                                           int columns, const Change& change) {
  fill(team, matrix, rows, columns, [&](int row) {
    return [&change, row, cells = &matrix(row, 0)](int column) {
      return change(row, column, device::load(cells + column));
    };
  });
  team.team_barrier();
}

/// Writes each column's mean under `weights`, which sum to 1.
KOKKOS_INLINE_FUNCTION void average_columns(const device::Team& team, Matrix matrix, int rows,
                                            int columns, const double* weights, double* means) {
  sum_columns(team, matrix, rows, columns, means,
              [&](int row, int /*column*/, const auto& value) { return weights[row] * value; });
}

/// Sets the first `rows` rows to 0, and waits.
KOKKOS_INLINE_FUNCTION void clear(const device::Team& team, Matrix matrix, int rows, int columns) {
  // Rows are often short, and a CPU's compiler would call memset for each.
  constexpr int width = device::lane_count<double>;
  device::for_each_cell(team, rows, columns / width, [&](int row, int vector) {
    device::store(device::afresh(&matrix(row, vector * width)), device::Lanes<double>{});
  });
  team.team_barrier();
}

/// The sum of term(column, value) along one row, by one thread.
template <class Term>
KOKKOS_FORCEINLINE_FUNCTION double sum_row(Matrix matrix, int row, int columns, const Term& term) {
  device::Lanes<double> sums{};
  for (int first = 0; first < columns; first += block) {
    const double* cells = device::aligned(&matrix(row, first));
    EMMSP_UNROLL
    for (int i = 0; i < block; i += device::lane_count<double>)
      sums += term(first + i, device::load(cells + i));
  }
  return device::sum_of_lanes<double>(sums);
}

}  // namespace emmsp::fit
