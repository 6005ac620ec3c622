// Two solvers for a member's positive definite system. `order` is the system's own; its matrix is
// padded with a positive diagonal, and a right-hand side with rows of zeros.
#pragma once

#include <KokkosBatched_LU_Decl.hpp>
#include <KokkosBatched_LU_Serial_Impl.hpp>
#include <KokkosBatched_LU_Team_Impl.hpp>

#include "fit/ridge/cholesky.hpp"

namespace emmsp::fit {

/// Kokkos Kernels' batched LU. It does not pivot, which a positive definite matrix never needs.
struct SmallSolver {
  static constexpr int team_size = device::tiles::small_fit_team;
  static constexpr bool upper_only = false;
  static constexpr bool pads = false;  ///< Whether it reads the padding.
  static constexpr const char* label = "emmsp::fit::small_ridge";

  KOKKOS_FUNCTION static void factorize(const device::Team& team, Matrix a, int order) {
    using Algorithm = KokkosBatched::Algo::LU::Unblocked;
    // The team version finds each element's row and column by integer division, which is slow and
    // needless when the team is one CPU thread.
    if constexpr (team_size > 1) {
      KokkosBatched::TeamLU<device::Team, Algorithm>::invoke(team, view_of(a, order));
    } else {
      KokkosBatched::SerialLU<Algorithm>::invoke(view_of(a, order));
    }
    team.team_barrier();
  }

  /// A lane takes a column. Kokkos Kernels' solver takes three times as long on a CPU, since it
  /// goes through so few columns one by one.
  KOKKOS_FUNCTION static void solve(const device::Team& team, Matrix a, int order, Matrix rhs,
                                    int columns) {
    device::for_each_vector(team, columns, [&](int column) {
      const auto left_of = [&](int row, int begin, int end) {
        device::Lanes<double> left = device::load(&rhs(row, column));
        for (int k = begin; k < end; ++k) left -= a(row, k) * device::load(&rhs(k, column));
        return left;
      };
      for (int row = 1; row < order; ++row) device::store(&rhs(row, column), left_of(row, 0, row));
      for (int row = order - 1; row >= 0; --row)
        device::store(&rhs(row, column), left_of(row, row + 1, order) * (1 / a(row, row)));
    });
    team.team_barrier();
  }

 private:
  using Rows = Kokkos::View<double**, Kokkos::LayoutRight, device::Memory, device::Unmanaged>;

  KOKKOS_FORCEINLINE_FUNCTION static auto view_of(Matrix matrix, int order)
      -> decltype(Kokkos::subview(Rows(), Kokkos::ALL, Kokkos::make_pair(0, 0))) {
    return Kokkos::subview(Rows(matrix.data, order, matrix.pitch), Kokkos::ALL,
                           Kokkos::make_pair(0, order));
  }
};

template <int threads>
struct CholeskySolver {
  static constexpr int team_size = threads;
  static constexpr bool upper_only = true;
  static constexpr bool pads = true;
  static constexpr const char* label = "emmsp::fit::ridge";

  KOKKOS_FUNCTION static void factorize(const device::Team& team, Matrix a, int order) {
    cholesky_factorize(team, a, padded(order));
  }

  KOKKOS_FUNCTION static void solve(const device::Team& team, Matrix a, int order, Matrix rhs,
                                    int columns) {
    cholesky_solve(team, a, padded(order), rhs, padded(columns));
  }
};

/// A team is about as large as its system has tiles, so that few of its threads are idle.
using NarrowSolver = CholeskySolver<device::tiles::narrow_fit_team>;
using MediumSolver = CholeskySolver<device::tiles::medium_fit_team>;
using LargeSolver = CholeskySolver<device::tiles::large_fit_team>;
inline constexpr int largest_small_system = 16;
inline constexpr int largest_narrow_system = device::is_gpu ? 32 : largest_small_system;
inline constexpr int largest_medium_system = 80;

}  // namespace emmsp::fit
