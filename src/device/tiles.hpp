// Every tile shape and size that depends on the backend. The kernels themselves do not.
#pragma once

#include <algorithm>
#include <cstddef>

#include "device/lanes.hpp"

namespace emmsp::device::tiles {

/// A CPU team is one thread: its lanes play the part of a GPU team's threads.
constexpr int team_of(int gpu_threads) { return is_gpu ? gpu_threads : 1; }

/// The threads that a GPU runs in step. It tunes sizes only: no kernel relies on it.
#if defined(EMMSP_BACKEND_HIP)
inline constexpr int smallest_full_team = 64;
#else
inline constexpr int smallest_full_team = 32;
#endif

inline constexpr bool many_registers = is_gpu || vector_registers >= 32;

/// Tiled scan. A lane holds a sum for each of its windows, and with many registers a sliding value
/// too. With few, it holds the weights of `scan_held_taps` taps instead, and the values pass by.
inline constexpr int scan_team = team_of(128);
inline constexpr int scan_windows_per_lane = 12;
inline constexpr int scan_held_taps = many_registers ? 0 : 3;
inline constexpr int scan_queries_per_team = is_gpu ? 16 : 48;
/// The fewest queries to scan at once, even if their summaries exceed the memory budget. With
/// fewer, a CPU would spend its time copying tiles to scratch. A GPU has no such floor: its budget
/// allows many more, unless its memory is nearly full.
inline constexpr int scan_least_queries = is_gpu ? 1 : 32;

/// Diagonal scan. A lane holds a covariance and three sliding terms for each of its diagonals.
/// The teams are small, since a thread that takes the slow path holds up its whole team at the next
/// barrier.
inline constexpr int diagonal_team = team_of(smallest_full_team);
inline constexpr int diagonal_teams_per_multiprocessor = 384 / smallest_full_team;
inline constexpr int diagonal_staged_rows = is_gpu ? 128 : 1536;
inline constexpr int diagonals_per_lane = is_gpu ? 8 : many_registers ? 6 : 3;
/// Its table is cut into pages of this many entries, so that the offsets within a block are known
/// at compile time. A CPU's lanes load neighbouring entries together, so its table has no pages.
inline constexpr int diagonal_table_page = is_gpu ? 32 : 0;
inline constexpr int diagonal_round_growth = is_gpu ? 3 : 2;
inline constexpr int diagonal_first_samples = is_gpu ? 32 : 4;
inline constexpr int diagonal_sign_words = is_gpu ? diagonals_per_lane : 1;

/// One team reads all of a request's summaries. It is large, to keep many loads in flight.
inline constexpr int nomination_team = team_of(1024);
/// With few summaries, the reductions take most of the time, and a small team's are quicker.
inline constexpr int short_nomination_team = team_of(128);
inline constexpr int most_short_summaries = 4096;

/// Teams whose threads each take whole windows in double precision, or choose among their scores.
inline constexpr int decision_team = team_of(256);
inline constexpr int scores_at_once = is_gpu ? 1 : 8;

/// Fits. A thread holds a block of a matrix product, `product_vectors` Lanes wide.
inline constexpr int small_fit_team = team_of(smallest_full_team);
inline constexpr int narrow_fit_team = team_of(64);
inline constexpr int medium_fit_team = team_of(128);
inline constexpr int large_fit_team = team_of(256);
/// With more teams on a multiprocessor, a thread would have too few registers for its block.
constexpr int fit_teams(int threads) { return (384 + threads - 1) / threads; }
/// The doubles of scratch for a team's slices: 36 for each thread, if the card has room.
/// Kokkos and the team's records take a double for each thread, and at most 2 KiB more.
constexpr int fit_scratch(int threads) {
  const int bytes = std::min(multiprocessor.scratch_bytes / fit_teams(threads), 48 << 10) - 2048;
  return is_gpu ? std::min(36 * threads, bytes / 8 - threads) : 0;
}
inline constexpr int product_rows = many_registers ? 8 : 4;
inline constexpr int product_vectors = is_gpu ? 4 : 3;
/// The cells that a thread asks for before it waits for the first.
inline constexpr int cells_in_flight = 8;
inline constexpr int column_sums_in_flight = is_gpu ? 16 : 2;

/// The filter bank. A GPU thread holds one filter on one scale, and its team stages this many
/// floats of the gain table at once. A CPU reads the table in place, from its cache.
inline constexpr int bank_team = team_of(160);
inline constexpr int bank_steps_at_once = 12;
inline constexpr int bank_staged_floats = is_gpu ? 4608 : 0;
/// A thread takes a row of a covariance matrix. A CPU's lanes hold too many of those for scratch.
inline constexpr int gain_team = team_of(64);
inline constexpr bool covariances_fit_scratch = is_gpu;

/// The effects' regression. A thread holds a block of the Gram matrix, `gram_vectors` Lanes wide.
inline constexpr int regression_team = team_of(128);
inline constexpr int gram_team = team_of(256);
/// A GPU keeps the filter's seasons in scratch, if there are no more than this many floats of them.
inline constexpr int gram_staged_seasons = is_gpu ? 2560 : 0;
inline constexpr int gram_rows = !is_gpu && many_registers ? 16 : 4;
inline constexpr int gram_vectors = is_gpu ? 4 : many_registers ? 1 : 2;

/// A thread of this team takes a whole phase of a recent-value member.
inline constexpr int phase_team = team_of(128);
inline constexpr int phase_groups_in_item = is_gpu ? 1 : 8;
/// The threads that copy the phases' results to one slot.
inline constexpr int phase_writers = team_of(16);

/// Teams whose threads take the steps of one forecast.
inline constexpr int recent_team = team_of(smallest_full_team);
inline constexpr int combiner_team = team_of(smallest_full_team);

/// What each step of a scan costs. The unit is the time that the exact score spends on one value.
/// Measured with `emmsp-bench search`; they choose the scan and never change a result.
namespace cost {
inline constexpr double exact_overhead = 60;  ///< For each window scored.
inline constexpr double tiled_tap = is_gpu ? 0.03 : 1.0 / lane_count<float>;
inline constexpr double tiled_overhead = is_gpu ? 0.5 : 1.5;  ///< For each window and query.
inline constexpr double tabulating = is_gpu ? 2 : 9;   ///< For each cell of a table of cycles.
inline constexpr double nomination = is_gpu ? 4 : 12;  ///< For each summary of a single window.
inline constexpr double diagonal_pair = is_gpu ? 0.25 : 5.0 / lane_count<double>;
inline constexpr double strided_pair = 3 * diagonal_pair;
/// For each value of a window whose covariance is computed directly. On a GPU the other threads
/// wait.
inline constexpr double reseed_tap = is_gpu ? 16 : 1;
inline constexpr double launch = is_gpu ? 4e7 : 1e4;
}  // namespace cost

}  // namespace emmsp::device::tiles
