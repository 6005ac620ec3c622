// Dense matrices in a team's working memory.
#pragma once

#include "device/team.hpp"

namespace emmsp::fit {

/// Sizes and offsets of matrices are multiples of this, so that no loop needs a remainder.
inline constexpr int block = 8;

KOKKOS_INLINE_FUNCTION int padded(int size) { return device::round_up(size, +block); }

/// Stored row by row, with `pitch` doubles from one row to the next.
struct Matrix {
  double* data;
  int pitch;

  KOKKOS_FORCEINLINE_FUNCTION double& operator()(int row, int column) const {
    return data[row * pitch + column];
  }
  KOKKOS_FORCEINLINE_FUNCTION Matrix from(int row, int column) const {
    return {&(*this)(row, column), pitch};
  }
};

}  // namespace emmsp::fit
