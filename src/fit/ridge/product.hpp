// The register-tiled matrix product of one team. Every size but the depth is padded.
#pragma once

#include "device/tiles.hpp"
#include "fit/ridge/matrix.hpp"

namespace emmsp::fit {

enum class Left { plain, transposed };
enum class Into { add, subtract };

struct ProductShape {
  int rows;
  int columns;
  int depth;
  bool upper_only = false;  ///< Blocks below the diagonal are neither read nor written.
};

inline constexpr int tile_rows = device::tiles::product_rows;
inline constexpr int tile_vectors = device::tiles::product_vectors;
inline constexpr int tile_columns = tile_vectors * device::lane_count<double>;

/// Where a product goes: a cell of `to` becomes join(column, that cell of `from`, product).
template <class Join>
struct ProductTarget {
  Matrix to;
  Matrix from;
  Join join;
};

template <Into into>
struct AddOrSubtract {
  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION Value operator()(int /*column*/, const Value& old,
                                               const Value& product) const {
    return into == Into::add ? old + product : old - product;
  }
};

template <Into into>
KOKKOS_FORCEINLINE_FUNCTION ProductTarget<AddOrSubtract<into>> in_place(Matrix c) {
  return {c, c, {}};
}

/// One thread's block of a product. Each value that it reads feeds several multiply-adds.
template <int vectors>
class ProductTile {
 public:
  KOKKOS_FORCEINLINE_FUNCTION ProductTile(int row, int column) : row_(row), column_(column) {}

  /// Adds this block of a * b, or of a's transpose times b. A plain `a` is read to an even
  /// depth, so an odd one needs padding with 0.
  template <Left left>
  KOKKOS_FORCEINLINE_FUNCTION void accumulate(Matrix a, Matrix b, int depth) {
    if constexpr (left == Left::transposed) {
      EMMSP_UNROLL_TWICE_ON_GPU
      for (int k = 0; k < depth; ++k) {
        const double* factors = device::aligned(&a(k, row_));
        add(&b(k, column_), [&](int r) { return factors[r]; });
      }
    } else {
      for (int k = 0; k < depth; k += at_once) {
        EMMSP_UNROLL
        for (int i = 0; i < at_once; ++i)
          add(&b(k + i, column_), [&](int r) { return device::aligned(&a(row_ + r, k))[i]; });
      }
    }
  }

  template <class Join>
  KOKKOS_FORCEINLINE_FUNCTION void write(const ProductTarget<Join>& c) {
    // Read the whole tile before writing any of it. The compiler cannot rule out that a write
    // changes a later read, and would run them one after another.
    each_vector([&](int r, int v) {
      const auto old = device::load(place(&c.from(row_ + r, column_), v));
      sums_[r][v] = c.join(column_ + start_of(v) + v % at_once, old, sums_[r][v]);
    });
    each_vector(
        [&](int r, int v) { device::store(place(&c.to(row_ + r, column_), v), sums_[r][v]); });
  }

 private:
  static constexpr int width = device::lane_count<double>;
  /// The neighbouring vectors that one instruction reads.
  static constexpr int at_once = device::is_gpu ? 2 : 1;

  /// Where the read that holds vector `v` starts. A GPU's scratch has banks for 16 doubles, so
  /// threads whose columns lie 16 apart read their two pairs in opposite orders.
  KOKKOS_FORCEINLINE_FUNCTION int start_of(int v) const {
    return (v / at_once * at_once * width) ^ (device::is_gpu ? column_ / 16 % 2 * 2 : 0);
  }
  KOKKOS_FORCEINLINE_FUNCTION double* place(double* row, int v) const {
    return device::aligned(row + start_of(v)) + v % at_once;
  }

  template <class Factor>
  KOKKOS_FORCEINLINE_FUNCTION void add(double* b_row, const Factor& factor_of) {
    device::Lanes<double> right[vectors];
    EMMSP_UNROLL
    for (int v = 0; v < vectors; ++v) right[v] = device::load(place(b_row, v));
    each_vector([&](int r, int v) { sums_[r][v] += factor_of(r) * right[v]; });
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void each_vector(const Visit& visit) {
    EMMSP_UNROLL
    for (int r = 0; r < tile_rows; ++r) {
      EMMSP_UNROLL
      for (int v = 0; v < vectors; ++v) visit(r, v);
    }
  }

  int row_;
  int column_;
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

/// Sends a * b, or a's transpose times b, to `c`, and waits for the team.
template <Left left, class Join>
KOKKOS_FUNCTION void multiply(const device::Team& team, const ProductTarget<Join> c, Matrix a,
                              Matrix b, ProductShape shape) {
  static_assert(block % tile_columns == 0 || tile_vectors == 3, "a last tile has 1 or 2 vectors");
  for (TileWalk at(team, shape); at.has_tile(); at.next()) {
    const auto compute = [&](auto tile) {
      tile.template accumulate<left>(a, b, shape.depth);
      tile.write(c);
    };
    const int remaining = (shape.columns - at.column()) / device::lane_count<double>;
    if (block % tile_columns == 0 || remaining >= tile_vectors) {
      compute(ProductTile<tile_vectors>(at.row(), at.column()));
    } else if (remaining == 2) {
      compute(ProductTile<2>(at.row(), at.column()));
    } else {
      compute(ProductTile<1>(at.row(), at.column()));
    }
  }
  team.team_barrier();
}

}  // namespace emmsp::fit
