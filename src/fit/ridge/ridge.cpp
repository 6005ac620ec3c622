#include "fit/ridge/ridge.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <vector>

#include "device/capacity.hpp"
#include "device/host_blocks.hpp"
#include "device/launch.hpp"
#include "fit/ridge/dual_form.hpp"
#include "fit/ridge/member.hpp"
#include "fit/ridge/primal_form.hpp"
#include "fit/ridge/solvers.hpp"

namespace emmsp::fit {
namespace {

using device::Team;

/// Each team takes request after request in the same place, so its working memory stays in cache.
template <template <class> class Form, class Solver>
struct FitRidge {
  analog::Chunk chunk;
  Outputs outputs;
  device::Array<int> queue;
  device::Array<double> memory;
  std::size_t doubles_each;

  static constexpr const char* label = Solver::label;
  static constexpr int stage_size = device::tiles::fit_scratch(Solver::team_size);
  static constexpr device::TeamNeeds needs{
      .threads = Solver::team_size,
      .teams_per_multiprocessor = device::tiles::fit_teams(Solver::team_size),
      .scratch_bytes =
          device::scratch_for<double>(stage_size) + device::scratch_for<MemberData>(1)};

  KOKKOS_FUNCTION void operator()(const Team& team, int item) const {
    const int index = queue(item);
    // One copy for the team, since a copy in each thread would crowd the tiles out of registers.
    auto* shared = device::scratch_array<MemberData>(team, 1);
    double* stage = device::scratch_array<double>(team, stage_size);
    double* own_memory = memory.data() + team.league_rank() * doubles_each;
    if (team.team_rank() == 0) new (shared) MemberData(chunk, index, own_memory, stage, stage_size);
    team.team_barrier();
    const MemberData& data = *shared;
    double* forecast = &outputs.forecasts(outputs.first_step(index));
    double* spread = &outputs.spreads(outputs.first_step(index));
    if (data.count == 0) {
      device::for_each(team, data.request.horizon, [&](int step) {
        forecast[step] = chunk.series(data.request.series).values[data.request.origin - 1];
        spread[step] = 0;
      });
      return;
    }

    data.measure(team);
    fit_member<Form<Solver>>(team, data, forecast, spread);
    device::for_each(team, data.count,
                     [&](int row) { chunk.neighbors_of(index)[row].weight = data.weights[row]; });
  }
};

enum SystemSize { small, narrow, medium, large, system_sizes };

SystemSize size_of_system(int order) {
  if (order <= largest_small_system) return small;
  if (order <= largest_narrow_system) return narrow;
  return order <= largest_medium_system ? medium : large;
}

}  // namespace

/// The requests that one kernel takes.
struct RidgeFitter::Queue {
  std::vector<int> requests;
  std::size_t doubles_each = 0;

  void append(const Queue& more) {
    requests.insert(requests.end(), more.requests.begin(), more.requests.end());
    doubles_each = std::max(doubles_each, more.doubles_each);
  }
};

template <class Kernel>
void RidgeFitter::fit_with(const analog::Chunk& chunk, const Outputs& outputs, const Queue& queue,
                           std::size_t chunk_bytes) {
  const auto& [requests, doubles_each] = queue;
  if (requests.empty()) return;
  const std::size_t resident = device::resident_teams(Kernel::needs);
  // Memory limits the number of teams. A CPU always gets 4 MiB a thread, which is enough for the
  // default 400 neighbours, so only larger fits leave threads idle.
  const std::size_t ordinary_bytes = device::is_gpu ? 0 : resident * (std::size_t{4} << 20);
  const std::size_t bytes = std::max(4 * chunk_bytes, ordinary_bytes);
  const std::size_t teams =
      device::teams_within(Kernel::needs, requests.size(), sizeof(double) * doubles_each, bytes);
  device::launch_on_teams(Kernel::label, teams, requests.size(),
                          Kernel{chunk, outputs, queue_.mirror_of(requests),
                                 memory_.take(teams * doubles_each), doubles_each});
}

template <template <class> class Form>
void RidgeFitter::fit_in(const analog::Chunk& chunk, const Outputs& outputs, const Queue* queues,
                         std::size_t chunk_bytes) {
  fit_with<FitRidge<Form, LargeSolver>>(chunk, outputs, queues[large], chunk_bytes);
  fit_with<FitRidge<Form, MediumSolver>>(chunk, outputs, queues[medium], chunk_bytes);
  fit_with<FitRidge<Form, NarrowSolver>>(chunk, outputs, queues[narrow], chunk_bytes);
  fit_with<FitRidge<Form, SmallSolver>>(chunk, outputs, queues[small], chunk_bytes);
}

void RidgeFitter::fit(const analog::Chunk& chunk, std::span<const device::StoredSeries> series,
                      std::span<const Request> requests, const Outputs& outputs,
                      std::size_t chunk_bytes) {
  // Each form has its own kernels, so that neither takes registers from the other.
  const auto queue_up = [&](std::size_t begin, std::size_t end) {
    std::array<Queue, std::size_t{2} * system_sizes> queues;
    for (std::size_t i = begin; i < end; ++i) {
      const MemberLayout layout(requests[i], series[requests[i].series].factor_count);
      Queue& queue = queues[(layout.is_dual ? system_sizes : 0) + size_of_system(layout.order)];
      queue.requests.push_back(static_cast<int>(i));
      queue.doubles_each = std::max(queue.doubles_each, layout.size);
    }
    return queues;
  };
  auto blocks = device::HostBlocks(requests.size()).collect("emmsp::fit::queue_fits", queue_up);
  auto& all = blocks.front();
  for (const auto& later : std::span(blocks).subspan(1)) {
    for (std::size_t i = 0; i < all.size(); ++i) all[i].append(later[i]);
  }
  fit_in<PrimalForm>(chunk, outputs, all.data(), chunk_bytes);
  fit_in<DualForm>(chunk, outputs, all.data() + system_sizes, chunk_bytes);
}

}  // namespace emmsp::fit
