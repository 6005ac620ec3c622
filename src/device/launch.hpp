// The way to launch a team kernel. The kernel says what a team needs:
//
//   struct Smooth {
//     static constexpr TeamNeeds needs{.threads = tiles::team_of(128),
//                                      .scratch_bytes = scratch_for<float>(1024)};
//     KOKKOS_FUNCTION void operator()(const Team& team, int item) const;
//   };
//
// and `launch_teams` turns that into launch bounds that every card accepts. Needs that some card
// cannot meet do not compile.
#pragma once

#include <algorithm>
#include <vector>

#include "device/item_shares.hpp"
#include "device/occupancy.hpp"
#include "device/space.hpp"

namespace emmsp::device {

/// Kokkos's host backends allow no more, and throw from release 5.1 on.
inline constexpr int most_host_scratch = 32 << 10;

/// On a GPU, level 0 is on the chip, and level 1 in main memory. docs/tiling.md compares the two.
inline constexpr int scratch_level = 0;

/// A GPU has a team for each item, and its hardware starts them as room comes free.
template <class Kernel>
struct TeamForEachItem {
  Kernel kernel;

  KOKKOS_FUNCTION void operator()(const Team& team) const { kernel(team, team.league_rank()); }
};

/// Each of a few teams takes many items: on a GPU every so many, and on a CPU by their shares.
template <class Kernel>
struct TeamsShareItems {
  Kernel kernel;
  int items;
  ItemShares shares;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const auto take = [&](int item) {
      const Team with_fresh_scratch = team;
      kernel(with_fresh_scratch, item);
    };
    if constexpr (is_gpu) {
      for (int item = team.league_rank(); item < items; item += team.league_size()) {
        take(item);
        team.team_barrier();
      }
    } else {
      shares.take(team.league_rank(), take);
    }
  }
};

template <class Kernel, class Functor>
void launch_league(const char* label, std::size_t teams, const Functor& functor) {
  constexpr TeamNeeds needs = Kernel::needs;
  static_assert(fits_every_gpu(needs), "a team of this kernel is too large for some GPUs");
  static_assert(is_gpu || (needs.threads == 1 && needs.scratch_bytes <= most_host_scratch),
                "a CPU team is one thread with at most 32 KiB of scratch");
  using Bounds = Kokkos::LaunchBounds<needs.threads, launch_bound(needs, multiprocessor)>;
  TeamsWith<Bounds> policy(static_cast<int>(teams), needs.threads);
  policy.set_scratch_size(scratch_level, Kokkos::PerTeam(needs.scratch_bytes));
  Kokkos::parallel_for(label, policy, functor);
}

/// Calls `kernel(team, item)` for each item in [0, items), on `teams` teams. A kernel that needs
/// working memory has that much for each team, and finds its own by the league rank.
template <class Kernel>
void launch_on_teams(const char* label, std::size_t teams, std::size_t items,
                     const Kernel& kernel) {
  std::vector<ShareCounter> counters(is_gpu ? 0 : teams);
  launch_league<Kernel>(
      label, teams, TeamsShareItems<Kernel>{kernel, static_cast<int>(items), {counters, items}});
  if (!is_gpu) Space().fence();
}

/// Likewise, on as many teams as suit the device.
template <class Kernel>
void launch_teams(const char* label, std::size_t items, const Kernel& kernel) {
  if constexpr (is_gpu) {
    launch_league<Kernel>(label, items, TeamForEachItem<Kernel>{kernel});
  } else {
    launch_on_teams(label, std::min<std::size_t>(items, Space().concurrency()), items, kernel);
  }
}

/// The team's next scratch array. It starts on a 16-byte boundary, so that a GPU thread can read
/// that much at once.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* scratch_array(const Team& team, int count) {
  return static_cast<T*>(
      team.team_scratch(+scratch_level).get_shmem_aligned(sizeof(T) * count, 16));
}

}  // namespace emmsp::device
