#include "batch/cluster/placement.hpp"

#include <sched.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>

#include "batch/cluster/ranks.hpp"

namespace emmsp::batch {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RankAffinity, host, cpus)

namespace {

RankAffinity own_place() {
  RankAffinity place{host_name(), {}};
  std::array<cpu_set_t, 8> masks{};  // A single cpu_set_t holds only 1,024 CPUs.
  ::sched_getaffinity(0, sizeof masks, masks.data());
  for (int cpu = 0; cpu < std::ssize(masks) * CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof masks, masks.data())) place.cpus.push_back(cpu);
  }
  return place;
}

bool share_a_cpu(const RankAffinity& a, const RankAffinity& b) {
  return std::any_of(a.cpus.begin(), a.cpus.end(), [&](int cpu) {
    return std::binary_search(b.cpus.begin(), b.cpus.end(), cpu);
  });
}

}  // namespace

std::string host_name() {
  utsname system{};
  ::uname(&system);
  return system.nodename;
}

void find_neighbours(std::span<const RankAffinity> places, int rank,
                     device::StartOptions& resources) {
  resources.local_rank = 0;
  resources.sharing = {};
  for (int other = 0; other < std::ssize(places); ++other) {
    if (other == rank || places[other].host != places[rank].host) continue;
    if (other < rank) ++resources.local_rank;
    ++resources.sharing.node;
    if (share_a_cpu(places[rank], places[other])) ++resources.sharing.cpus;
  }
}

void start_device(Ranks& ranks, device::StartOptions resources) {
  find_neighbours(ranks.gather(own_place), ranks.rank(), resources);
  ranks.on_each([&] {
    device::configure(resources);
    device::start();
  });
}

}  // namespace emmsp::batch
