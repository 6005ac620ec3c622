// A blocked Cholesky solver for one team. Kokkos Kernels has no dense batched Cholesky, and nearly
// all of this one's work is the register-tiled product.
#pragma once

#include "fit/ridge/product.hpp"

namespace emmsp::fit {

/// The upper triangle of one diagonal block, in registers, with the reciprocals on its diagonal.
struct DiagonalBlock {
  double u[block][block];

  KOKKOS_FORCEINLINE_FUNCTION explicit DiagonalBlock(Matrix a) {
    each_cell([&](int i, int j) { u[i][j] = a(i, j); });
  }

  KOKKOS_FORCEINLINE_FUNCTION void write_to(Matrix a) const {
    each_cell([&](int i, int j) { a(i, j) = u[i][j]; });
  }

  KOKKOS_FORCEINLINE_FUNCTION void factorize() {
    each_cell([&](int i, int j) {
      EMMSP_UNROLL
      for (int k = 0; k < block; ++k) {
        if (k < i) u[i][j] -= u[k][i] * u[k][j];
      }
      u[i][j] = i == j ? 1 / std::sqrt(u[i][i]) : u[i][j] * u[i][i];
    });
  }

  /// Solves with this triangle, or with its transpose, for `columns` columns of `rhs`, and waits.
  template <Left side>
  KOKKOS_FORCEINLINE_FUNCTION void solve(const device::Team& team, Matrix rhs, int columns) const {
    constexpr int width = device::lane_count<double>;
    constexpr bool downward = side == Left::transposed;
    device::for_each(team, columns / width, [&](int vector) {
      device::Lanes<double> x[block];
      EMMSP_UNROLL
      for (int i = 0; i < block; ++i) x[i] = device::load(&rhs(i, vector * width));
      EMMSP_UNROLL
      for (int done = 0; done < block; ++done) {
        const int i = downward ? done : block - 1 - done;
        EMMSP_UNROLL
        for (int k = 0; k < block; ++k) {
          if (downward && k < i) x[i] -= u[k][i] * x[k];
          if (!downward && k > i) x[i] -= u[i][k] * x[k];
        }
        x[i] *= u[i][i];
        device::store(&rhs(i, vector * width), x[i]);
      }
    });
    team.team_barrier();
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void each_cell(const Visit& visit) {
    EMMSP_UNROLL
    for (int i = 0; i < block; ++i) {
      EMMSP_UNROLL
      for (int j = 0; j < block; ++j) {
        if (j >= i) visit(i, j);
      }
    }
  }
};

/// Replaces the upper triangle of the positive definite `a` by U, where a = UᵀU. `order` is padded.
KOKKOS_INLINE_FUNCTION void cholesky_factorize(const device::Team& team, Matrix a, int order) {
  for (int first = 0; first < order; first += block) {
    // Every thread factorizes the block for itself, which is quicker than waiting for one to.
    DiagonalBlock diagonal(a.from(first, first));
    diagonal.factorize();
    const int next = first + block;
    const Matrix panel = a.from(first, next);
    diagonal.solve<Left::transposed>(team, panel, order - next);
    if (team.team_rank() == 0) diagonal.write_to(a.from(first, first));
    multiply<Left::transposed>(team, in_place<Into::subtract>(a.from(next, next)), panel, panel,
                               {order - next, order - next, block, true});
  }
}

/// Replaces `rhs` by the solution. `order` and `columns` are padded.
KOKKOS_INLINE_FUNCTION void cholesky_solve(const device::Team& team, Matrix u, int order,
                                           Matrix rhs, int columns) {
  for (int first = 0; first < order; first += block) {
    const int next = first + block;
    DiagonalBlock(u.from(first, first)).solve<Left::transposed>(team, rhs.from(first, 0), columns);
    multiply<Left::transposed>(team, in_place<Into::subtract>(rhs.from(next, 0)),
                               u.from(first, next), rhs.from(first, 0),
                               {order - next, columns, block});
  }
  for (int first = order - block; first >= 0; first -= block) {
    DiagonalBlock(u.from(first, first)).solve<Left::plain>(team, rhs.from(first, 0), columns);
    multiply<Left::plain>(team, in_place<Into::subtract>(rhs), u.from(0, first), rhs.from(first, 0),
                          {first, columns, block});
  }
}

}  // namespace emmsp::fit
