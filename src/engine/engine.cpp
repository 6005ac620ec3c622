#include "engine/engine.hpp"

#include <algorithm>
#include <stdexcept>

#include "device/capacity.hpp"
#include "device/runtime.hpp"
#include "emmsp/error.hpp"
#include "engine/store.hpp"
#include "fit/affine.hpp"
#include "fit/ridge.hpp"
#include "search/searcher.hpp"

namespace emmsp::engine {
namespace {

/// Kernels trust their requests, so a caller's mistake must stop here.
void check(const Request& request, std::span<const device::Series> all, Model model) {
  const bool names_series = request.series >= 0 && request.series < static_cast<int>(all.size());
  const device::Series series = names_series ? all[request.series] : device::Series{};
  const bool is_sound =
      std::min({request.horizon, request.window, request.step, request.neighbors, request.period}) >
          0 &&
      request.window <= request.origin && request.origin <= series.size && request.slots >= 0 &&
      (model == Model::affine || series.factor_count == 0 ||
       request.origin + request.horizon <= series.factor_size);
  if (!is_sound)
    throw std::invalid_argument("the engine got a request that lies outside its series");
}

/// Kokkos reports a failed allocation as one of several exceptions, depending on its release.
template <class Step>
auto reporting_failures(const Step& step) {
  try {
    return step();
  } catch (const Error&) {
    throw;
  } catch (const std::runtime_error& failure) {
    const std::string what = failure.what();
    throw Error(Error::Kind::system,
                std::string("the ") + device::backend_name +
                    " backend failed: " + what.substr(0, what.find('\n')) +
                    "\nIf memory ran out, free some, or give fewer series or points at once.");
  }
}

/// Where each request's share of a chunk's arrays begins, and last where they end.
struct ChunkPlan {
  std::vector<std::int64_t> first_neighbor{0};
  std::vector<std::int64_t> first_step{0};
  int most_factors = 0;

  [[nodiscard]] std::size_t size() const { return first_step.size() - 1; }
};

}  // namespace

struct Engine::State {
  explicit State(std::span<const History> histories) : store(histories) {}

  [[nodiscard]] ChunkPlan plan_chunk(std::span<const Request> remaining, const Task& task) const;
  void run_chunk(std::span<const Request> chunk, const ChunkPlan& plan, const Task& task,
                 std::size_t done, Results& results);

  Store store;
  std::size_t chunk_bytes = device::chunk_bytes();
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

ChunkPlan Engine::State::plan_chunk(std::span<const Request> remaining, const Task& task) const {
  const bool is_ridge = task.model == Model::ridge;
  const std::size_t bytes_per_step = is_ridge         ? 2 * sizeof(double)
                                     : task.forecasts ? sizeof(double)
                                                      : 0;
  ChunkPlan plan;
  std::size_t bytes = 0;
  for (const Request& request : remaining) {
    const int most = device::most_neighbors(request);
    bytes += sizeof(Request) + most * sizeof(Neighbor) + request.horizon * bytes_per_step;
    if (bytes > chunk_bytes && plan.size() > 0) break;
    plan.first_neighbor.push_back(plan.first_neighbor.back() + most);
    plan.first_step.push_back(plan.first_step.back() + request.horizon);
    if (is_ridge)
      plan.most_factors = std::max(plan.most_factors, store.on_host()[request.series].factor_count);
  }
  return plan;
}

void Engine::State::run_chunk(std::span<const Request> chunk, const ChunkPlan& plan,
                              const Task& task, std::size_t done, Results& results) {
  const device::Batch batch{store.on_device(),
                            requests.copy_of(chunk),
                            first_neighbor.copy_of(plan.first_neighbor),
                            neighbors.take(plan.first_neighbor.back()),
                            used.take(chunk.size()),
                            factor_gains.take(chunk.size() * plan.most_factors),
                            plan.most_factors};
  const bool is_ridge = task.model == Model::ridge;
  const auto ranking = is_ridge ? search::Ranking::by_value : search::Ranking::by_magnitude;
  searcher.search({batch, store.on_host(), chunk, 0, ranking, chunk_bytes}, task.scan);

  fit::Outputs outputs;
  if (is_ridge || task.forecasts) {
    outputs.first_step = first_step.copy_of(plan.first_step);
    outputs.forecasts = forecasts.take(plan.first_step.back());
  }
  if (is_ridge) {
    outputs.spreads = spreads.take(plan.first_step.back());
    ridge.fit(batch, store.on_host(), chunk, outputs, chunk_bytes);
  } else {
    fit::fit_affine(batch, outputs);
  }

  device::download(results.used.data() + done, batch.used);
  if (task.matches)
    device::download(results.matches.data() + results.first_match[done], batch.neighbors);
  if (!task.forecasts) return;
  device::download(results.forecasts.data() + results.first_step[done], outputs.forecasts);
  if (is_ridge)
    device::download(results.spreads.data() + results.first_step[done], outputs.spreads);
}

Engine::Engine(std::span<const History> histories) {
  device::start();
  state_ = reporting_failures([&] { return std::make_unique<State>(histories); });
}

Engine::~Engine() = default;

Results Engine::run(std::span<const Request> requests, const Task& task) {
  Results results;
  results.used.resize(requests.size());
  results.first_step.reserve(task.forecasts ? requests.size() : 0);
  results.first_match.reserve(task.matches ? requests.size() : 0);
  std::size_t steps = 0;
  std::size_t matches = 0;
  for (const Request& request : requests) {
    check(request, state_->store.on_host(), task.model);
    if (task.forecasts) results.first_step.push_back(std::exchange(steps, steps + request.horizon));
    if (task.matches)
      results.first_match.push_back(
          std::exchange(matches, matches + device::most_neighbors(request)));
  }
  results.forecasts.resize(steps);
  results.spreads.resize(task.model == Model::ridge ? steps : 0);
  results.matches.resize(matches);

  for (std::size_t done = 0; done < requests.size();) {
    const ChunkPlan plan = state_->plan_chunk(requests.subspan(done), task);
    reporting_failures(
        [&] { state_->run_chunk(requests.subspan(done, plan.size()), plan, task, done, results); });
    done += plan.size();
  }
  return results;
}

}  // namespace emmsp::engine
