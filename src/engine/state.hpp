// What an Engine holds on the device, for the files that implement it.
#pragma once

#include <functional>
#include <memory>

#include "device/capacity.hpp"
#include "device/runtime.hpp"
#include "engine/store.hpp"
#include "fit/ridge/ridge.hpp"
#include "search/searcher.hpp"

namespace emmsp::engine {

/// Runs `step` where Kokkos may be used. Kokkos reports a failed allocation as one of several
/// exceptions, depending on its release, and all of them become an Error.
void on_device(const std::function<void()>& step);

template <class Owner>
void free_on_device(std::unique_ptr<Owner>& owner) noexcept {
  try {
    device::with_kokkos([&] { owner.reset(); });
  } catch (...) {
    // Kokkos is out of reach, as a GPU is after a fork, so its memory cannot be freed.
    [[maybe_unused]] const Owner* abandoned = owner.release();
  }
}

/// The requests that go to the device together, and where each one's share of the arrays begins.
struct ChunkPlan {
  std::span<const Request> requests;
  std::vector<std::int64_t> first_neighbor;  ///< And last, where they end.
  std::vector<std::int64_t> first_step;      ///< Likewise, if the fit makes forecasts.
};

/// A chunk that has been searched and fitted, and is still on the device.
struct FittedChunk {
  analog::Chunk chunk;
  fit::Outputs outputs;
};

struct Engine::State {
  explicit State(std::span<const History> histories) { store.load(histories); }

  void plan_chunk(std::span<const Request> remaining, const FitTask& task);
  FittedChunk run_chunk(const FitTask& task);

  Store store;
  std::size_t chunk_bytes = device::chunk_bytes();
  ChunkPlan plan;
  search::Searcher searcher;
  fit::RidgeFitter ridge;
  device::Buffer<Request> requests{"emmsp::engine::requests"};
  device::Buffer<std::int64_t> first_neighbor{"emmsp::engine::first_neighbor"};
  device::Buffer<std::int64_t> first_step{"emmsp::engine::first_step"};
  device::Buffer<Neighbor> neighbors{"emmsp::engine::neighbors"};
  device::Buffer<int> used{"emmsp::engine::used"};
  device::Buffer<double> factor_gains{"emmsp::engine::factor_gains"};
  device::Buffer<double> forecasts{"emmsp::engine::forecasts"};
  device::Buffer<double> spreads{"emmsp::engine::spreads"};
};

}  // namespace emmsp::engine
