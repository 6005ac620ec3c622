// The way to launch a team kernel. The kernel says what a team needs:
//
//   struct Smooth {
//     static constexpr TeamNeeds needs{.threads = tiles::team_of(128),
//                                      .scratch_bytes = scratch_for<float>(1024)};
//     KOKKOS_FUNCTION void operator()(const Team& team) const;
//   };
//
// and `launch_teams` turns that into launch bounds that every card accepts. Needs that some card
// cannot meet do not compile.
#pragma once

#include "device/occupancy.hpp"
#include "device/space.hpp"

namespace emmsp::device {

/// Kokkos's host backends allow no more, and throw from release 5.1 on.
inline constexpr int most_host_scratch = 32 << 10;

/// Runs `teams` teams of `kernel`. A CPU's threads take them as they come free.
template <class Kernel>
void launch_teams(const char* label, std::size_t teams, const Kernel& kernel) {
  constexpr TeamNeeds needs = Kernel::needs;
  static_assert(fits_every_gpu(needs), "a team of this kernel is too large for some GPUs");
  static_assert(is_gpu || (needs.threads == 1 && needs.scratch_bytes <= most_host_scratch),
                "a CPU team is one thread with at most 32 KiB of scratch");
  using Bounds = Kokkos::LaunchBounds<needs.threads, launch_bound(needs, multiprocessor)>;
  TeamsWith<Kokkos::Schedule<Kokkos::Dynamic>, Bounds> policy(static_cast<int>(teams),
                                                              needs.threads);
  Kokkos::parallel_for(label, policy.set_scratch_size(0, Kokkos::PerTeam(needs.scratch_bytes)),
                       kernel);
}

/// The team's next scratch array. It starts on a 16-byte boundary, so that a GPU thread can read
/// that much at once.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* scratch_array(const Team& team, int count) {
  return static_cast<T*>(team.team_scratch(0).get_shmem_aligned(sizeof(T) * count, 16));
}

}  // namespace emmsp::device
