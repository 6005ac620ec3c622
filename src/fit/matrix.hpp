// Dense matrices in a team's working memory, and their register-tiled product.
#pragma once

#include "device/team.hpp"
#include "device/tiles.hpp"

namespace emmsp::fit {

/// Sizes and offsets of matrices are multiples of this, so that no kernel has a ragged edge.
inline constexpr int block = 8;

KOKKOS_INLINE_FUNCTION int padded(int size) { return device::round_up(size, +block); }

/// By rows.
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

enum class Left { plain, transposed };
enum class Into { assign, add, subtract };

struct ProductShape {
  int rows;
  int columns;
  int depth;
  bool upper_only = false;  ///< Blocks below the diagonal are neither read nor written.
};

template <Left left, Into into, int vectors>
KOKKOS_FORCEINLINE_FUNCTION void multiply_tile(Matrix c, Matrix a, Matrix b, int depth) {
  constexpr int rows = device::tiles::product_rows;
  constexpr int width = device::lane_count<double>;
  device::Lanes<double> sums[rows][vectors] = {};
  for (int k = 0; k < depth; ++k) {
    const double* b_row = device::aligned(&b(k, 0));
    const double* a_row = left == Left::transposed ? device::aligned(&a(k, 0)) : nullptr;
    device::Lanes<double> right[vectors];
    EMMSP_UNROLL
    for (int v = 0; v < vectors; ++v) right[v] = device::load(b_row + v * width);
    EMMSP_UNROLL
    for (int r = 0; r < rows; ++r) {
      const double factor = left == Left::transposed ? a_row[r] : a(r, k);
      EMMSP_UNROLL
      for (int v = 0; v < vectors; ++v) sums[r][v] += factor * right[v];
    }
  }
  EMMSP_UNROLL
  for (int r = 0; r < rows; ++r) {
    double* c_row = device::aligned(&c(r, 0));
    EMMSP_UNROLL
    for (int v = 0; v < vectors; ++v) {
      if constexpr (into == Into::add) sums[r][v] = device::load(c_row + v * width) + sums[r][v];
      if constexpr (into == Into::subtract)
        sums[r][v] = device::load(c_row + v * width) - sums[r][v];
    }
    EMMSP_UNROLL
    for (int v = 0; v < vectors; ++v) device::store(c_row + v * width, sums[r][v]);
  }
}

/// Puts a * b, or a's transpose times b, into c, and waits for the team. The operands come through
/// the cache: each value read feeds several multiply-adds, so scratch would add only barriers.
template <Left left, Into into>
KOKKOS_FUNCTION void multiply(const device::Team& team, Matrix c, Matrix a, Matrix b,
                              ProductShape shape) {
  constexpr int tile_rows = device::tiles::product_rows;
  constexpr int width = device::lane_count<double>;
  constexpr int vectors = device::tiles::product_vectors;
  constexpr int tile_columns = vectors * width;
  static_assert(block % tile_columns == 0 || vectors == 3, "a last tile has 1 or 2 vectors");
  const auto first_column = [&](int row) { return shape.upper_only ? row / block * block : 0; };
  const auto tiles_in = [&](int row) {
    return device::divide_up(shape.columns - first_column(row), +tile_columns);
  };

  // Tiles are dealt to the threads in turn, row after row, so that a triangle is shared evenly.
  int row = 0;
  for (int tile = team.team_rank();; tile += team.team_size()) {
    for (; row < shape.rows && tile >= tiles_in(row); row += tile_rows) tile -= tiles_in(row);
    if (row >= shape.rows) break;
    const int column = first_column(row) + tile * tile_columns;
    const Matrix c_tile = c.from(row, column);
    const Matrix a_tile = left == Left::transposed ? a.from(0, row) : a.from(row, 0);
    const Matrix b_tile = b.from(0, column);
    const int remaining = (shape.columns - column) / width;
    if (block % tile_columns == 0 || remaining >= vectors) {
      multiply_tile<left, into, vectors>(c_tile, a_tile, b_tile, shape.depth);
    } else if (remaining == 2) {
      multiply_tile<left, into, 2>(c_tile, a_tile, b_tile, shape.depth);
    } else {
      multiply_tile<left, into, 1>(c_tile, a_tile, b_tile, shape.depth);
    }
  }
  team.team_barrier();
}

}  // namespace emmsp::fit
