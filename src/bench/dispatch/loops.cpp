#include "bench/dispatch/loops.hpp"

#include <algorithm>

#include "bench/dispatch/checked_output.hpp"

namespace emmsp::bench {
namespace looping {

constexpr int chunk = 4096;

KOKKOS_INLINE_FUNCTION float work(float x) { return (3 * x + 2) * x + 1; }

void serial_loop(const float* x, float* y, int items) {
  for (int i = 0; i < items; ++i) y[i] = work(x[i]);
}

void openmp_loop(const float* x, float* y, int items) {
#if defined(_OPENMP)
  const int threads = device::HostThreads().concurrency();
#pragma omp parallel for num_threads(threads)
#endif
  for (int i = 0; i < items; ++i) y[i] = work(x[i]);
}

void range_loop(const float* x, float* y, int items) {
  Kokkos::parallel_for(
      "emmsp::bench::range_loop", device::Range(0, items),
      KOKKOS_LAMBDA(std::int64_t i) { y[i] = work(x[i]); });
}

constexpr int team_size = device::is_gpu ? 256 : 1;

void team_chunks_loop(const float* x, float* y, int items) {
  Kokkos::parallel_for(
      "emmsp::bench::team_chunks", device::Teams(device::divide_up(items, chunk), team_size),
      KOKKOS_LAMBDA(const device::Team& team) {
        const int begin = team.league_rank() * chunk;
        const int end = begin + chunk < items ? begin + chunk : items;
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, begin, end),
                             [&](int i) { y[i] = work(x[i]); });
      });
}

void team_per_item_loop(const float* x, float* y, int items) {
  Kokkos::parallel_for(
      "emmsp::bench::team_per_item", device::Teams(device::divide_up(items, team_size), team_size),
      KOKKOS_LAMBDA(const device::Team& team) {
        const int i = team.league_rank() * team.team_size() + team.team_rank();
        if (i < items) y[i] = work(x[i]);
      });
}

using Function = void (*)(const float*, float*, int);

TimedWork host_trial(Function loop, std::vector<float> inputs, std::vector<float> expected) {
  struct Vectors {
    std::vector<float> x, expected, y;
  };
  const int items = static_cast<int>(inputs.size());
  const auto host = std::make_shared<Vectors>(
      Vectors{std::move(inputs), std::move(expected), std::vector<float>(items)});
  const auto check = [=] {
    const bool right = host->y == host->expected;
    std::fill(host->y.begin(), host->y.end(), -1.0F);
    return right;
  };
  return {.run = [=] { loop(host->x.data(), host->y.data(), items); },
          .check = check,
          .check_every_run = false};
}

}  // namespace looping

bool has_openmp_loop() {
#if defined(_OPENMP)
  return true;
#else
  return false;
#endif
}

TimedWork loop_trial(LoopStyle loop, int items) {
  constexpr looping::Function functions[] = {looping::serial_loop, looping::openmp_loop,
                                             looping::range_loop, looping::team_chunks_loop,
                                             looping::team_per_item_loop};
  const looping::Function function = functions[static_cast<int>(loop)];
  const std::vector<float> inputs = small_integers(items);
  std::vector<float> expected(items);
  std::transform(inputs.begin(), inputs.end(), expected.begin(),
                 [](float x) { return 3 * x * x + 2 * x + 1; });
  if (loop == LoopStyle::serial || loop == LoopStyle::openmp) {
    return looping::host_trial(function, inputs, std::move(expected));
  }
  const device::Array<float> x = to_device("emmsp::bench::loop_input", inputs);
  const CheckedOutput y(std::move(expected));
  return y.trial([=] { function(x.data(), y.array.data(), items); });
}

}  // namespace emmsp::bench
