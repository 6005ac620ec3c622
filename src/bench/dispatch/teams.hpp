// What a team costs to synchronise, and where it runs.
#pragma once

#include <vector>

#include "bench/harness/timed_work.hpp"

namespace emmsp::bench {

/// How many threads the team of `barrier_trial` has.
int barrier_team_size();

/// One team passes `barriers` barriers.
TimedWork barrier_trial(int barriers);

/// Where a team of the host's threads ran.
struct Placement {
  int launch = 0;
  int team = 0;
  int thread = 0;  ///< Each system thread gets the next number when it is first seen.
  int core = 0;    ///< -1 if the system does not say.
};

std::vector<Placement> place_host_teams(int launches, int teams);

}  // namespace emmsp::bench
