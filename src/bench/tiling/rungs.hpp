// The ladder's kernels. A team scores one tile of windows against one query.
#pragma once

#include <cmath>
#include <cstdint>

#include "bench/tiling/ladder.hpp"
#include "device/lanes.hpp"
#include "device/space.hpp"

namespace emmsp::bench::rungs {

using Floats = device::Lanes<float>;
inline constexpr int lanes = device::lane_count<float>;

/// The sums that a thread holds. The number is odd so that a GPU's neighbouring threads read
/// different banks of scratch.
inline constexpr int held = 9;
inline constexpr int gpu_threads = 256;
inline constexpr int tile = gpu_threads * held;
static_assert(tile % (held * lanes) == 0 && ladder_window % (held * lanes) == 0);

/// A score above a window's start, so that one integer maximum picks the best, latest window.
using PackedMatch = unsigned long long;

KOKKOS_FORCEINLINE_FUNCTION void keep_best(PackedMatch& best, float score, int start) {
  best = device::larger(best, PackedMatch{device::bits_as<std::uint32_t>(score)} << 32 | start);
}

struct Problem {
  device::Array<float> values;   ///< Padded with zeros to a whole tile and a window.
  device::Array<float> queries;  ///< Centred and of length 1, so Σxq / ‖x − mean‖ is r.
  device::Array<int> windows;    ///< How many each query may match.
  device::Array<float> scales;   ///< 1 / ‖x − mean‖ of each window, once hoisted.
  device::Array<PackedMatch> best;
  int window;
  int tiles;
};

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real scale_from(Real sum, Real squares, int window) {
  const Real variation = squares - sum * sum / window;
  return variation > 0 ? 1 / std::sqrt(variation) : 0;
}

KOKKOS_FORCEINLINE_FUNCTION float score_with_statistics(const float* x, const float* query,
                                                        int window) {
  float sum = 0;
  float squares = 0;
  float product = 0;
  for (int j = 0; j < window; ++j) {
    sum += x[j];
    squares += x[j] * x[j];
    product += x[j] * query[j];
  }
  return std::fabs(product) * scale_from(sum, squares, window);
}

KOKKOS_FORCEINLINE_FUNCTION float score_with_scale(const float* x, const float* query, int window,
                                                   float scale) {
  float product = 0;
  for (int j = 0; j < window; ++j) product += x[j] * query[j];
  return std::fabs(product) * scale;
}

/// Adds `held` terms, `lanes` apart, to each of the sums. Sum s needs x[s + t] for term t, so 17
/// loads of x feed 81 multiply-adds.
KOKKOS_FORCEINLINE_FUNCTION void add_terms(Floats (&sums)[held], const float* x,
                                           const float* query) {
  float terms[held];
  EMMSP_UNROLL
  for (int t = 0; t < held; ++t) terms[t] = query[t * lanes];
  EMMSP_UNROLL
  for (int place = 0; place < 2 * held - 1; ++place) {
    const Floats loaded = device::load(x + place * lanes);
    EMMSP_UNROLL
    for (int s = 0; s < held; ++s) {
      if (place - s >= 0 && place - s < held) sums[s] += loaded * terms[place - s];
    }
  }
}

/// Scores the held * lanes windows from `start` on.
KOKKOS_FORCEINLINE_FUNCTION void score_in_registers(const float* x, const float* query, int window,
                                                    const float* scales, int start,
                                                    PackedMatch& best) {
  Floats sums[held] = {};
  for (int block = 0; block < window; block += held * lanes) {
    for (int j = block; j < block + lanes; ++j) add_terms(sums, x + j, query + j);
  }
  Floats top{};
  Floats top_at{};
  EMMSP_UNROLL
  for (int s = 0; s < held; ++s) {
    const Floats score = device::magnitude(sums[s]) * device::load(scales + s * lanes);
    top_at = score >= top ? device::splat(static_cast<float>(s * lanes)) : top_at;
    top = device::larger(top, score);
  }
  for (int i = 0; i < lanes; ++i) {
    keep_best(best, device::lane(top, i), start + static_cast<int>(device::lane(top_at, i)) + i);
  }
}

/// Where a team reads its inputs, and how many of its tile's windows count.
struct Tile {
  const float* values;
  const float* query;
  const float* scales;
  int windows;
};

template <Rung rung>
struct RungKernel {
  Problem problem;

  static constexpr bool uses_scales = rung == Rung::hoisted || rung == Rung::registers;
  static constexpr int scratch_floats =
      rung == Rung::plain ? 0 : tile + 2 * ladder_window + (uses_scales ? tile : 0);

  /// The team copies its inputs together, and waits until all of it has.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Tile staged(const device::Team& team,
                                                   const Tile& from) const {
    const device::Scratch<float> scratch(team.team_scratch(0), int{scratch_floats});
    float* values = scratch.data();
    float* query = values + tile + ladder_window;
    float* scales = query + ladder_window;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, tile + ladder_window),
                         [&](int i) { values[i] = from.values[i]; });
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, problem.window),
                         [&](int i) { query[i] = from.query[i]; });
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, uses_scales ? tile : 0), [&](int i) {
      const float scale = from.scales[i];
      scales[i] = i < from.windows ? scale : 0;
    });
    team.team_barrier();
    return {values, query, scales, from.windows};
  }

  KOKKOS_FORCEINLINE_FUNCTION void score(const Tile& in, int first, int i,
                                         PackedMatch& best) const {
    if constexpr (rung == Rung::registers) {
      const int at = i * held * lanes;
      score_in_registers(in.values + at, in.query, problem.window, in.scales + at, first + at,
                         best);
    } else if constexpr (rung == Rung::hoisted) {
      keep_best(best, score_with_scale(in.values + i, in.query, problem.window, in.scales[i]),
                first + i);
    } else {
      keep_best(best, score_with_statistics(in.values + i, in.query, problem.window), first + i);
    }
  }

  KOKKOS_INLINE_FUNCTION void operator()(const device::Team& team) const {
    const int request = team.league_rank() / problem.tiles;
    const int first = team.league_rank() % problem.tiles * tile;
    const int windows = device::smaller(int{tile}, problem.windows(request) - first);
    if (windows <= 0) return;
    const Tile in_memory{&problem.values(first), &problem.queries(request * problem.window),
                         &problem.scales(first), windows};
    const Tile in = rung == Rung::plain ? in_memory : staged(team, in_memory);

    const int windows_a_thread = rung == Rung::registers ? held * lanes : 1;
    PackedMatch best = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, device::divide_up(windows, windows_a_thread)),
        [&](int i, PackedMatch& so_far) { score(in, first, i, so_far); },
        Kokkos::Max<PackedMatch>(best));
    Kokkos::single(Kokkos::PerTeam(team),
                   [&] { Kokkos::atomic_fetch_max(&problem.best(request), best); });
  }
};

}  // namespace emmsp::bench::rungs
