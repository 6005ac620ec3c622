// Sums and updates over a whole matrix, vectorised along its rows. `columns` must be padded. To
// "wait" is to end with a team barrier, after which every thread sees the result.
#pragma once

#include "fit/ridge/matrix.hpp"

namespace emmsp::fit {

/// Writes, for each column of `matrix`, the sum over its first `rows` rows of term(row, column,
/// value). Waits for the team.
template <class Term>
KOKKOS_FORCEINLINE_FUNCTION void sum_columns(const device::Team& team, Matrix matrix, int rows,
                                             int columns, double* sums, const Term& term) {
  constexpr int width = device::lane_count<double>;
  device::for_each(team, columns / width, [&](int vector) {
    // Two sums, so that an addition need not wait for the one before.
    device::Lanes<double> even{};
    device::Lanes<double> odd{};
    const int column = vector * width;
    for (int row = 0; row + 1 < rows; row += 2) {
      even += term(row, column, device::load(&matrix(row, column)));
      odd += term(row + 1, column, device::load(&matrix(row + 1, column)));
    }
    if (rows % 2 == 1) even += term(rows - 1, column, device::load(&matrix(rows - 1, column)));
    device::store(sums + column, even + odd);
  });
  team.team_barrier();
}

/// Replaces each value in the first `rows` rows by change(row, column, value), and waits.
template <class Change>
KOKKOS_FORCEINLINE_FUNCTION void transform(const device::Team& team, Matrix matrix, int rows,
                                           int columns, const Change& change) {
  constexpr int width = device::lane_count<double>;
  device::for_each_cell(team, rows, columns / width, [&](int row, int vector) {
    double* cell = &matrix(row, vector * width);
    device::store(cell, change(row, vector * width, device::load(cell)));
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
  device::for_each_cell(team, rows, columns, [&](int row, int column) { matrix(row, column) = 0; });
  team.team_barrier();
}

/// The sum of term(column, value) along one row, by one thread.
template <class Term>
KOKKOS_FORCEINLINE_FUNCTION double sum_row(Matrix matrix, int row, int columns, const Term& term) {
  device::Lanes<double> sums{};
  for (int column = 0; column < columns; column += device::lane_count<double>) {
    sums += term(column, device::load(&matrix(row, column)));
  }
  return device::sum_of_lanes<double>(sums);
}

}  // namespace emmsp::fit
