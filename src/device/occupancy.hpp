// How many teams of a kernel fit on one GPU multiprocessor, and the launch bound that says so.
// Plain arithmetic without Kokkos, so that any build can test it for any card.
#pragma once

#include <algorithm>

namespace emmsp::device {

/// What each team of a kernel needs. A kernel declares it as a constant named `needs`.
struct TeamNeeds {
  int threads = 1;  ///< A power of two, as Kokkos's team scans and reductions require.
  /// The teams that should share a multiprocessor. More of them hide more of the memory's latency,
  /// but leave each thread fewer registers. A card with no room for that many gets fewer.
  int teams_per_multiprocessor = 1;
  int scratch_bytes = 0;  ///< The sum of `scratch_for` over the kernel's scratch arrays.
  bool reduces = true;    ///< A team that neither scans nor reduces may have any size.
};

/// The scratch that one `scratch_array` of `count` elements takes, with room to align it.
template <class T>
constexpr int scratch_for(int count) {
  return (count * static_cast<int>(sizeof(T)) + 15) / 16 * 16 + 16;
}

/// What a multiprocessor holds at once, on the smallest card of a family. A program built for one
/// card of the family may be run on another.
struct Multiprocessor {
  int scratch_bytes;
  int threads;
  int teams;
  bool bound_counts_waves = false;
};

inline constexpr Multiprocessor nvidia_before_ampere{64 << 10, 1024, 16};
inline constexpr Multiprocessor nvidia_from_ampere{100 << 10, 1536, 16};
inline constexpr Multiprocessor nvidia_hopper{228 << 10, 1536, 16};
inline constexpr Multiprocessor amd{64 << 10, 2048, 16, true};

/// A team's scratch, with what Kokkos adds for reductions: a double for each thread, and a few
/// fixed arrays.
constexpr int total_scratch(const TeamNeeds& needs) {
  return needs.scratch_bytes + 8 * (needs.threads + 2) + 384;
}

/// Whether at least one team fits on every card. NVIDIA's allow a team 48 KiB.
constexpr bool fits_every_gpu(const TeamNeeds& needs) {
  const bool is_power_of_two = (needs.threads & (needs.threads - 1)) == 0;
  return needs.threads >= 1 && needs.threads <= 1024 && (is_power_of_two || !needs.reduces) &&
         needs.teams_per_multiprocessor >= 1 && total_scratch(needs) <= 48 << 10;
}

constexpr int teams_that_fit(const TeamNeeds& needs, const Multiprocessor& room) {
  return std::min({needs.teams_per_multiprocessor, room.teams, room.threads / needs.threads,
                   room.scratch_bytes / total_scratch(needs)});
}

/// The second number of Kokkos::LaunchBounds. Kokkos refuses to launch unless that many teams fit.
/// HIP's compiler reads it as waves of 64 threads on each of a multiprocessor's four SIMD units.
constexpr int launch_bound(const TeamNeeds& needs, const Multiprocessor& room) {
  const int teams = teams_that_fit(needs, room);
  return room.bound_counts_waves ? std::clamp(teams * needs.threads / (4 * 64), 1, teams) : teams;
}

}  // namespace emmsp::device
