#include "bench/tiling/ladder.hpp"

#include "bench/harness/arrays.hpp"
#include "bench/harness/timed_work.hpp"
#include "bench/tiling/plain_loop.hpp"
#include "bench/tiling/rungs.hpp"

namespace emmsp::bench {
namespace rungs {

/// A thread sums one window in full, and slides the sums along a short strip of the next ones.
void hoist_statistics(const Problem& problem) {
  constexpr int strip = device::is_gpu ? held : tile / held;
  Kokkos::parallel_for(
      "emmsp::bench::hoist_statistics", device::Range(0, problem.tiles * (tile / strip)),
      KOKKOS_LAMBDA(std::int64_t index) {
        const float* x = &problem.values(index * strip);
        double sum = 0;
        double squares = 0;
        for (int j = 0; j < problem.window; ++j) {
          sum += x[j];
          squares += double{x[j]} * x[j];
        }
        for (int i = 0; i < strip; ++i) {
          problem.scales(index * strip + i) =
              static_cast<float>(scale_from(sum, squares, problem.window));
          const double entering = x[i + problem.window];
          sum += entering - x[i];
          squares += (entering - x[i]) * (entering + x[i]);
        }
      });
}

template <Rung rung>
void launch(const char* label, const Problem& problem) {
  if (RungKernel<rung>::uses_scales) hoist_statistics(problem);
  constexpr int threads = device::is_gpu ? gpu_threads : 1;
  device::TeamsWith<Kokkos::LaunchBounds<threads, 1>> teams(
      problem.tiles * problem.best.extent_int(0), threads);
  const auto bytes = device::Scratch<float>::shmem_size(RungKernel<rung>::scratch_floats);
  Kokkos::parallel_for(label, teams.set_scratch_size(0, Kokkos::PerTeam(bytes)),
                       RungKernel<rung>{problem});
}

}  // namespace rungs

struct TilingProblem::State {
  std::vector<float> values;
  std::vector<float> queries;
  std::vector<int> query_starts;
  rungs::Problem problem;
};

TilingProblem::TilingProblem(std::span<const double> values, std::span<const Request> requests) {
  wait_for_device();
  state_ = std::make_unique<State>();
  const int tiles = device::divide_up(static_cast<int>(values.size()), rungs::tile);
  state_->values.assign(values.begin(), values.end());
  state_->values.resize(tiles * rungs::tile + ladder_window);
  std::vector<int> windows;
  for (const Request& request : requests) {
    const std::vector<double> query = unit_query(values, request);
    state_->queries.insert(state_->queries.end(), query.begin(), query.end());
    state_->query_starts.push_back(request.origin - request.window);
    windows.push_back(request.origin - request.window - request.horizon + 1);
  }
  state_->problem = {
      to_device("emmsp::bench::ladder_values", state_->values),
      to_device("emmsp::bench::ladder_queries", state_->queries),
      to_device("emmsp::bench::ladder_windows", windows),
      device::Array<float>("emmsp::bench::ladder_scales", tiles * rungs::tile),
      device::Array<rungs::PackedMatch>("emmsp::bench::ladder_best", requests.size()),
      ladder_window,
      tiles};
}

TilingProblem::~TilingProblem() = default;

void TilingProblem::upload() {
  device::upload<float>(state_->problem.values.data(), state_->values);
  device::upload<float>(state_->problem.queries.data(), state_->queries);
}

std::vector<int> TilingProblem::search(Rung rung) {
  const rungs::Problem& problem = state_->problem;
  Kokkos::deep_copy(device::Space(), problem.best, 0);
  switch (rung) {
    case Rung::plain:
      rungs::launch<Rung::plain>("emmsp::bench::rung_plain", problem);
      break;
    case Rung::scratch:
      rungs::launch<Rung::scratch>("emmsp::bench::rung_scratch", problem);
      break;
    case Rung::hoisted:
      rungs::launch<Rung::hoisted>("emmsp::bench::rung_hoisted", problem);
      break;
    case Rung::registers:
      rungs::launch<Rung::registers>("emmsp::bench::rung_registers", problem);
      break;
  }
  const std::vector<rungs::PackedMatch> keys = to_host(problem.best);
  std::vector<int> lags = state_->query_starts;
  for (std::size_t i = 0; i < keys.size(); ++i) lags[i] -= static_cast<int>(keys[i] & 0xffffffff);
  return lags;
}

}  // namespace emmsp::bench
