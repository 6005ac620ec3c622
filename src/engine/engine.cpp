#include "engine/engine.hpp"

#include <algorithm>
#include <stdexcept>

#include "device/host_blocks.hpp"
#include "device/runtime.hpp"
#include "emmsp/error.hpp"
#include "engine/state.hpp"
#include "fit/affine.hpp"
#include "fit/ridge/member_layout.hpp"

namespace emmsp::engine {

namespace {

bool is_sound(const Request& request, std::span<const device::StoredSeries> all, FitKind model) {
  const bool names_series = request.series >= 0 && request.series < static_cast<int>(all.size());
  static constexpr device::StoredSeries empty;
  const device::StoredSeries& series = names_series ? all[request.series] : empty;
  return std::min({request.horizon, request.window, request.step, request.neighbors,
                   request.period}) > 0 &&
         request.window <= request.origin && request.origin <= series.size && request.slots >= 0 &&
         (model == FitKind::affine || series.factor_count == 0 ||
          request.origin + request.horizon <= series.factor_size);
}

/// Notes where each request's share of `values` will begin, and makes room for them all.
template <class T>
T* extend(std::vector<T>& values, std::vector<std::size_t>& firsts,
          std::span<const std::int64_t> shares) {
  const std::size_t start = values.size();
  for (const std::int64_t first : shares.first(shares.size() - 1)) firsts.push_back(start + first);
  values.resize(start + shares.back());
  return values.data() + start;
}

/// Spares a batch of several chunks the copies, and the doubled memory, of growing vectors.
void reserve_for(std::span<const Request> requests, const FitTask& task, Results& results) {
  std::size_t steps = 0;
  std::size_t matches = 0;
  for (const Request& request : requests) {
    steps += task.forecasts ? std::max(request.horizon, 0) : 0;
    matches += task.matches && request.step > 0 ? std::max(analog::most_neighbors(request), 0) : 0;
  }
  results.used.reserve(requests.size());
  results.first_step.reserve(task.forecasts ? requests.size() : 0);
  results.first_match.reserve(task.matches ? requests.size() : 0);
  results.forecasts.reserve(steps);
  results.spreads.reserve(task.model == FitKind::ridge ? steps : 0);
  results.matches.reserve(matches);
}

void collect(const ChunkPlan& plan, const FittedChunk& fitted, const FitTask& task,
             Results& results) {
  const auto& [chunk, outputs] = fitted;
  // Growing the vectors takes page faults. Done before the first download, which waits for the
  // device, that overlaps with a GPU's work.
  results.used.resize(results.used.size() + plan.requests.size());
  Neighbor* matches =
      task.matches ? extend(results.matches, results.first_match, plan.first_neighbor) : nullptr;
  double* forecasts =
      task.forecasts ? extend(results.forecasts, results.first_step, plan.first_step) : nullptr;
  const bool has_spreads = task.forecasts && task.model == FitKind::ridge;
  if (has_spreads) results.spreads.resize(results.forecasts.size());

  device::download(results.used.data() + results.used.size() - plan.requests.size(), chunk.used);
  if (task.matches) device::download(matches, chunk.neighbors);
  if (task.forecasts) device::download(forecasts, outputs.forecasts);
  if (has_spreads)
    device::download(results.spreads.data() + (forecasts - results.forecasts.data()),
                     outputs.spreads);
}

}  // namespace

void on_device(const std::function<void()>& step) {
  try {
    device::with_kokkos(step);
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

void Engine::State::plan_chunk(std::span<const Request> remaining, const FitTask& task) {
  const int arrays = task.model == FitKind::ridge ? 2 : task.forecasts ? 1 : 0;
  const auto bytes_of = [&](std::size_t count, std::size_t all_neighbors, std::size_t steps) {
    return count * sizeof(Request) + all_neighbors * sizeof(Neighbor) +
           steps * arrays * sizeof(double);
  };
  const auto measure = [&](std::size_t count) {
    plan.first_neighbor.resize(count + 1);
    plan.first_step.resize(count + 1);
    const bool are_sound = device::all_on_host("emmsp::engine::measure", count, [&](std::size_t i) {
      if (!is_sound(remaining[i], store.on_host(), task.model)) return false;
      plan.first_neighbor[i + 1] = analog::most_neighbors(remaining[i]);
      plan.first_step[i + 1] = arrays > 0 ? remaining[i].horizon : 0;
      return true;
    });
    // Kernels trust their requests, so a caller's mistake must stop here.
    if (!are_sound)
      throw std::invalid_argument("the engine got a request that lies outside its series");
  };
  // The first request's size tells about how many will fit.
  measure(1);
  const std::size_t each = bytes_of(1, plan.first_neighbor[1], plan.first_step[1]);
  const std::size_t measured = std::min(remaining.size(), chunk_bytes / each + 1);
  measure(measured);
  std::size_t count = 1;
  for (; count < measured; ++count) {
    const std::int64_t all_neighbors = plan.first_neighbor[count + 1] += plan.first_neighbor[count];
    const std::int64_t steps = plan.first_step[count + 1] += plan.first_step[count];
    if (bytes_of(count + 1, all_neighbors, steps) > chunk_bytes) break;
  }
  plan.requests = remaining.first(count);
  plan.first_neighbor.resize(count + 1);
  plan.first_step.resize(arrays > 0 ? count + 1 : 1);
}

FittedChunk Engine::State::run_chunk(const FitTask& task) {
  const bool is_ridge = task.model == FitKind::ridge;
  const std::size_t count = plan.requests.size();
  const int most_factors = is_ridge ? store.most_factors() : 0;
  const analog::Chunk chunk{store.on_device(),
                            requests.mirror_of(plan.requests),
                            first_neighbor.mirror_of(plan.first_neighbor),
                            neighbors.take(plan.first_neighbor.back()),
                            used.take(count),
                            factor_gains.take(count * most_factors),
                            most_factors};
  const fit::Outputs outputs{first_step.mirror_of(plan.first_step),
                             forecasts.take(plan.first_step.back()),
                             spreads.take(is_ridge ? plan.first_step.back() : 0)};

  const auto ranking = is_ridge ? search::Ranking::by_value : search::Ranking::by_magnitude;
  searcher.search({chunk, store.on_host(), plan.requests, 0, ranking, chunk_bytes}, task.scan);
  if (is_ridge) {
    ridge.fit(chunk, store.on_host(), plan.requests, outputs, chunk_bytes);
  } else {
    fit::fit_affine(chunk, outputs);
  }
  return {chunk, outputs};
}

int features_of(const Request& request, int factors) {
  return fit::MemberLayout(request, factors).features;
}

Engine::Engine(std::span<const History> histories) {
  on_device([&] { state_ = std::make_unique<State>(histories); });
}

Engine::~Engine() { free_on_device(state_); }

void Engine::replace_series(std::span<const History> histories) {
  on_device([&] { state_->store.load(histories); });
}

Results Engine::run(std::span<const Request> requests, const FitTask& task) {
  Results results;
  for (std::span<const Request> remaining = requests; !remaining.empty();) {
    on_device([&] { state_->plan_chunk(remaining, task); });
    const ChunkPlan& plan = state_->plan;
    if (results.used.empty() && plan.requests.size() < requests.size())
      reserve_for(requests, task, results);
    on_device([&] { collect(plan, state_->run_chunk(task), task, results); });
    remaining = remaining.subspan(plan.requests.size());
  }
  return results;
}

}  // namespace emmsp::engine
