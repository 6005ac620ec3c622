#include "bench/dispatch/teams.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>

#include "bench/dispatch/checked_output.hpp"

namespace emmsp::bench {
namespace teamwork {

struct Barriers {
  device::Array<float> passed;
  int barriers;

  KOKKOS_INLINE_FUNCTION void operator()(const device::Team& team) const {
    int count = 0;
    for (; count < barriers; ++count) team.team_barrier();
    Kokkos::single(Kokkos::PerTeam(team), [&] { passed(0) = static_cast<float>(count); });
  }
};

/// A system thread's identifier can be given out again after it ends; this number cannot.
int thread_number() {
  static std::atomic<int> seen = 0;
  thread_local const int number = seen++;
  return number;
}

int current_core() {
#if defined(__linux__)
  return sched_getcpu();
#else
  return -1;
#endif
}

}  // namespace teamwork

int barrier_team_size() {
  const int most =
      device::Teams(1, 1).team_size_max(teamwork::Barriers{}, Kokkos::ParallelForTag());
  return std::min(most, 256);
}

TimedWork barrier_trial(int barriers) {
  const CheckedOutput output({static_cast<float>(barriers)});
  const device::Teams team(1, barrier_team_size());
  return output.trial([=] {
    Kokkos::parallel_for("emmsp::bench::barriers", team,
                         teamwork::Barriers{output.array, barriers});
  });
}

std::vector<Placement> place_host_teams(int launches, int teams) {
  using HostTeams = Kokkos::TeamPolicy<device::HostThreads>;
  std::vector<Placement> placements(launches * teams);
  for (int launch = 0; launch < launches; ++launch) {
    Kokkos::parallel_for(
        "emmsp::bench::place_teams", HostTeams(teams, 1), [&](const HostTeams::member_type& team) {
          placements[launch * teams + team.league_rank()] = {
              launch, team.league_rank(), teamwork::thread_number(), teamwork::current_core()};
        });
    device::HostThreads().fence();
  }
  return placements;
}

}  // namespace emmsp::bench
