// The register-tiled matrix product of one team. Every size but the depth is padded.
#pragma once

#include "device/tiles.hpp"
#include "fit/ridge/matrix.hpp"

namespace emmsp::fit {

enum class Left { plain, transposed };
enum class Into { assign, add, subtract };

struct ProductShape {
  int rows;
  int columns;
  int depth;
  bool upper_only = false;  ///< Blocks below the diagonal are neither read nor written.
};

inline constexpr int tile_rows = device::tiles::product_rows;
inline constexpr int tile_vectors = device::tiles::product_vectors;
inline constexpr int tile_columns = tile_vectors * device::lane_count<double>;

/// One thread's block of a product. Each value that it reads feeds several multiply-adds.
template <int vectors>
class ProductTile {
 public:
  template <Left left>
  KOKKOS_FORCEINLINE_FUNCTION void accumulate(Matrix a, Matrix b, int depth) {
    for (int k = 0; k < depth; ++k) {
      const double* b_row = device::aligned(&b(k, 0));
      const double* a_row = left == Left::transposed ? device::aligned(&a(k, 0)) : nullptr;
      device::Lanes<double> right[vectors];
      EMMSP_UNROLL
      for (int v = 0; v < vectors; ++v) right[v] = device::load(b_row + v * width);
      EMMSP_UNROLL
      for (int r = 0; r < tile_rows; ++r) {
        const double factor = left == Left::transposed ? a_row[r] : a(r, k);
        EMMSP_UNROLL
        for (int v = 0; v < vectors; ++v) sums_[r][v] += factor * right[v];
      }
    }
  }

  template <Into into>
  KOKKOS_FORCEINLINE_FUNCTION void write(Matrix c) {
    // Read the whole tile before writing any of it. The compiler cannot rule out that a write
    // changes a later read, and would run them one after another.
    each_vector(c, [](const double* old, device::Lanes<double>& sum) {
      if (into == Into::add) sum = device::load(old) + sum;
      if (into == Into::subtract) sum = device::load(old) - sum;
    });
    each_vector(c,
                [](double* place, const device::Lanes<double>& sum) { device::store(place, sum); });
  }

 private:
  static constexpr int width = device::lane_count<double>;

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each_vector(Matrix c, const Visit& visit) {
    EMMSP_UNROLL
    for (int r = 0; r < tile_rows; ++r) {
      double* row = device::aligned(&c(r, 0));
      EMMSP_UNROLL
      for (int v = 0; v < vectors; ++v) visit(row + v * width, sums_[r][v]);
    }
  }

  device::Lanes<double> sums_[tile_rows][vectors] = {};
};

/// Deals a product's tiles to the threads in turn, row after row, so that a triangle is shared
/// evenly.
class TileWalk {
 public:
  KOKKOS_FUNCTION TileWalk(const device::Team& team, ProductShape shape)
      : shape_(shape), stride_(team.team_size()) {
    advance(team.team_rank());
  }

  KOKKOS_FUNCTION bool has_tile() const { return row_ < shape_.rows; }
  KOKKOS_FUNCTION int row() const { return row_; }
  KOKKOS_FUNCTION int column() const { return first_column() + tile_ * tile_columns; }
  KOKKOS_FUNCTION void next() { advance(stride_); }

 private:
  KOKKOS_FUNCTION int first_column() const { return shape_.upper_only ? row_ / block * block : 0; }

  KOKKOS_FUNCTION void advance(int tiles) {
    for (tile_ += tiles; has_tile(); row_ += tile_rows) {
      const int in_row = device::divide_up(shape_.columns - first_column(), +tile_columns);
      if (tile_ < in_row) return;
      tile_ -= in_row;
    }
  }

  ProductShape shape_;
  int stride_;
  int row_ = 0;
  int tile_ = 0;
};

/// Puts a * b, or a's transpose times b, into c, and waits for the team.
template <Left left, Into into>
KOKKOS_FUNCTION void multiply(const device::Team& team, Matrix c, Matrix a, Matrix b,
                              ProductShape shape) {
  static_assert(block % tile_columns == 0 || tile_vectors == 3, "a last tile has 1 or 2 vectors");
  for (TileWalk at(team, shape); at.has_tile(); at.next()) {
    const auto compute = [&](auto tile) {
      const Matrix a_part = left == Left::transposed ? a.from(0, at.row()) : a.from(at.row(), 0);
      tile.template accumulate<left>(a_part, b.from(0, at.column()), shape.depth);
      tile.template write<into>(c.from(at.row(), at.column()));
    };
    const int remaining = (shape.columns - at.column()) / device::lane_count<double>;
    if (block % tile_columns == 0 || remaining >= tile_vectors) {
      compute(ProductTile<tile_vectors>());
    } else if (remaining == 2) {
      compute(ProductTile<2>());
    } else {
      compute(ProductTile<1>());
    }
  }
  team.team_barrier();
}

/// Team scratch for the operands of a product.
struct ScratchTile {
  double* data;
  int size;
};

/// Copies whole rows, which lie end to end, with several reads in flight for each thread.
KOKKOS_FORCEINLINE_FUNCTION void stage_rows(const device::Team& team, Matrix from, int rows,
                                            double* to) {
  struct alignas(16) Pair {
    double of[2];
  };
  constexpr int in_flight = 4;
  const int pairs = rows * from.pitch / 2;
  for (int first = team.team_rank(); first < pairs; first += in_flight * team.team_size()) {
    const auto place = [&](int i) { return first + i * team.team_size(); };
    Pair values[in_flight];
    EMMSP_UNROLL
    for (int i = 0; i < in_flight; ++i)
      values[i] = reinterpret_cast<const Pair*>(from.data)[device::smaller(place(i), pairs - 1)];
    EMMSP_UNROLL
    for (int i = 0; i < in_flight; ++i) {
      if (place(i) < pairs) reinterpret_cast<Pair*>(to)[place(i)] = values[i];
    }
  }
}

/// Computes a's transpose times b, for whole matrices with many rows. On a GPU, all teams' matrices
/// together are far larger than the caches, so a thread that read its own operands would wait for
/// memory at every step. Here the team copies many rows at once into scratch, and reads them there.
template <Into into>
KOKKOS_FUNCTION void multiply_tall(const device::Team& team, ScratchTile stage, Matrix c, Matrix a,
                                   Matrix b, ProductShape shape) {
  const int a_size = a.data == b.data ? 0 : a.pitch;
  const int slice = stage.size / (a_size + b.pitch);
  if (device::tiles::product_stage_per_thread == 0 || slice == 0)
    return multiply<Left::transposed, into>(team, c, a, b, shape);

  const Matrix a_staged{stage.data, a.pitch};
  const Matrix b_staged{stage.data + slice * a_size, b.pitch};
  for (TileWalk at(team, shape); device::team_max(team, at.has_tile() ? 1 : 0) == 1; at.next()) {
    ProductTile<tile_vectors> tile;
    for (int first = 0; first < shape.depth; first += slice) {
      const int depth = device::smaller(slice, shape.depth - first);
      if (a_size > 0) stage_rows(team, a.from(first, 0), depth, a_staged.data);
      stage_rows(team, b.from(first, 0), depth, b_staged.data);
      team.team_barrier();
      if (at.has_tile()) {
        tile.template accumulate<Left::transposed>(a_staged.from(0, at.row()),
                                                   b_staged.from(0, at.column()), depth);
      }
      team.team_barrier();
    }
    if (at.has_tile()) tile.template write<into>(c.from(at.row(), at.column()));
  }
  team.team_barrier();
}

}  // namespace emmsp::fit
