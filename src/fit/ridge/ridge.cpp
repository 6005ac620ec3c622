#include "fit/ridge/ridge.hpp"

#include <algorithm>
#include <vector>

#include "device/capacity.hpp"
#include "device/launch.hpp"
#include "fit/ridge/dual_form.hpp"
#include "fit/ridge/member.hpp"
#include "fit/ridge/primal_form.hpp"
#include "fit/ridge/solvers.hpp"

namespace emmsp::fit {
namespace {

using device::Team;

/// Each team takes request after request in the same place, so its working memory stays in cache.
template <class Solver>
struct FitRidge {
  analog::Chunk chunk;
  Outputs outputs;
  device::Array<int> queue;
  device::Array<double> memory;
  std::size_t doubles_each;

  static constexpr int stage_size = device::tiles::product_stage_per_thread * Solver::team_size;
  static constexpr device::TeamNeeds needs{
      .threads = Solver::team_size,
      .teams_per_multiprocessor = device::tiles::fit_threads_per_multiprocessor / Solver::team_size,
      .scratch_bytes = device::scratch_for<double>(stage_size)};

  KOKKOS_FUNCTION void operator()(const Team& team, int item) const {
    const int index = queue(item);
    const ScratchTile stage{device::scratch_array<double>(team, stage_size), stage_size};
    const MemberData data(chunk, index, memory.data() + team.league_rank() * doubles_each, stage);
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
    if (data.layout.is_dual) {
      fit_member<DualForm<Solver>>(team, data, forecast, spread);
    } else {
      fit_member<PrimalForm<Solver>>(team, data, forecast, spread);
    }
    device::for_each(team, data.count,
                     [&](int row) { chunk.neighbors_of(index)[row].weight = data.weights[row]; });
  }
};

}  // namespace

template <class Solver>
void RidgeFitter::fit_with(const analog::Chunk& chunk, const Outputs& outputs,
                           std::span<const int> queue, std::size_t doubles_each,
                           std::size_t chunk_bytes) {
  if (queue.empty()) return;
  const std::size_t resident = device::resident_teams(FitRidge<Solver>::needs);
  // Memory limits the number of teams. A CPU always gets 4 MiB a thread, which is enough for the
  // default 400 neighbours, so only larger fits leave threads idle.
  const std::size_t ordinary_bytes = device::is_gpu ? 0 : resident * (std::size_t{4} << 20);
  const std::size_t bytes = std::max(4 * chunk_bytes, ordinary_bytes);
  const std::size_t teams = device::teams_within(FitRidge<Solver>::needs, queue.size(),
                                                 sizeof(double) * doubles_each, bytes);
  device::launch_on_teams(Solver::label, teams, queue.size(),
                          FitRidge<Solver>{chunk, outputs, queue_.copy_of(queue),
                                           memory_.take(teams * doubles_each), doubles_each});
}

void RidgeFitter::fit(const analog::Chunk& chunk, std::span<const device::StoredSeries> series,
                      std::span<const Request> requests, const Outputs& outputs,
                      std::size_t chunk_bytes) {
  struct Queue {
    std::vector<int> requests;
    std::size_t doubles_each = 0;
  };
  Queue small;
  Queue medium;
  Queue large;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const MemberLayout layout(requests[i], series[requests[i].series].factor_count);
    Queue& queue = layout.order <= largest_small_system    ? small
                   : layout.order <= largest_medium_system ? medium
                                                           : large;
    queue.requests.push_back(static_cast<int>(i));
    queue.doubles_each = std::max(queue.doubles_each, layout.size);
  }
  fit_with<LargeSolver>(chunk, outputs, large.requests, large.doubles_each, chunk_bytes);
  fit_with<MediumSolver>(chunk, outputs, medium.requests, medium.doubles_each, chunk_bytes);
  fit_with<SmallSolver>(chunk, outputs, small.requests, small.doubles_each, chunk_bytes);
}

}  // namespace emmsp::fit
