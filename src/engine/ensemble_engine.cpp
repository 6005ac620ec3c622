#include "engine/ensemble_engine.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "device/host_blocks.hpp"
#include "engine/state.hpp"
#include "fit/bank/bank.hpp"
#include "fit/ensemble/combiner.hpp"
#include "fit/ensemble/summary.hpp"
#include "fit/recent/recent.hpp"
#include "fit/ridge/post.hpp"
#include "search/cycle_scan.hpp"

namespace emmsp::engine {
namespace {

/// Requests whose origins are whole steps apart share a table in the cycle scan. Where a series'
/// tables may not all fit in a chunk, such requests must be neighbours, or each would make its
/// own. So they are sorted by this.
int phase_of(const Request& request, const Store& store, std::size_t chunk_bytes) {
  const int points = store.on_host()[request.series].size;
  return search::CycleScan::outgrows_chunk(request, points, chunk_bytes)
             ? request.origin % request.step
             : 0;
}

/// Kernels trust their requests, so a caller's mistake must stop here.
template <class Predicate>
void check(std::size_t requests, const Predicate& is_sound) {
  if (!device::all_on_host("emmsp::engine::check", requests, is_sound))
    throw std::invalid_argument("the engine got a request that lies outside its series or slots");
}

}  // namespace

struct EnsembleEngine::State {
  [[nodiscard]] bool holds(const Target& target) const {
    return target.series >= 0 && target.series < std::ssize(series) && target.origin >= 1 &&
           target.origin <= series[target.series].size && target.horizon >= 1 &&
           target.place >= 0 &&
           target.place + Slot::size(target.horizon) <=
               static_cast<std::int64_t>(slot_table.slots.size());
  }

  fit::CombinedSteps combine(const CombinationPlan& plan,
                             const device::Array<Diagnostics>& diagnostics_to_fill,
                             std::size_t chunk_bytes) {
    if (plan.members.size() > most_members)
      throw std::invalid_argument("the engine got too many members");
    int longest_horizon = 1;
    for (const Combination& one : plan.combinations) {
      if (one.trials > 0) longest_horizon = std::max(longest_horizon, one.horizon);
    }
    const Combination& last = plan.combinations.back();
    fit::CombinedSteps combined{combinations.mirror_of(plan.combinations),
                                steps.take(last.first_step + Slot::size(last.steps))};
    combiner.combine({slot_table, members.mirror_of(plan.members), places.mirror_of(plan.places),
                      trials.mirror_of(plan.trials), combined.combinations},
                     longest_horizon, combined.slots, diagnostics_to_fill, chunk_bytes);
    return combined;
  }

  std::span<const device::StoredSeries> series;
  fit::SlotTable slot_table;
  std::optional<fit::FilterBank> bank;
  fit::PhaseForecaster phases;
  fit::Combiner combiner;
  device::Buffer<double> slots{"emmsp::engine::slots"};
  device::Buffer<std::int64_t> places{"emmsp::engine::places"};
  device::Buffer<Target> targets{"emmsp::engine::targets"};
  device::Buffer<MemberPrior> members{"emmsp::engine::priors"};
  device::Buffer<double> deviates{"emmsp::engine::deviates"};
  device::Buffer<TrialRow> trials{"emmsp::engine::trials"};
  device::Buffer<Combination> combinations{"emmsp::engine::combinations"};
  device::Buffer<StepChange> changes{"emmsp::engine::step_changes"};
  device::Buffer<double> near_steps{"emmsp::engine::near_steps"};
  device::Buffer<double> steps{"emmsp::engine::combined_steps"};
  device::Buffer<double> output{"emmsp::engine::output"};
  device::Buffer<Diagnostics> all_diagnostics{"emmsp::engine::all_diagnostics"};
};

EnsembleEngine::EnsembleEngine(Engine& engine) : engine_(*engine.state_) {
  on_device([&] { state_ = std::make_unique<State>(); });
}

EnsembleEngine::~EnsembleEngine() { free_on_device(state_); }

BatchLimits EnsembleEngine::limits() const {
  return {device::slot_table_bytes(engine_.chunk_bytes, engine_.store.points()),
          device::cached_bytes(), device::series_to_balance()};
}

void EnsembleEngine::clear(std::int64_t doubles) {
  on_device([&] {
    state_->series = engine_.store.on_host();
    state_->slot_table.series = engine_.store.on_device();
    state_->slot_table
        .slots = {};  // So that the old block can be freed before the new one is taken.
    // The combiner reads whole vectors of steps, and the last may end past its slot.
    state_->slot_table.slots = state_->slots.take(doubles + device::lane_count<double> - 1);
  });
}

void EnsembleEngine::write_ridge_fits(std::span<const Request> requests,
                                      std::span<const std::int64_t> places) {
  std::atomic<bool> has_phases = false;
  on_device([&] {
    check(requests.size(), [&](std::size_t i) {
      const Request& request = requests[i];
      if (request.step <= 0 ||
          !state_->holds({request.series, request.origin, request.horizon, places[i]}))
        return false;
      if (phase_of(request, engine_.store, engine_.chunk_bytes) != 0) has_phases = true;
      return true;
    });
  });
  std::vector<Request> ordered_requests;
  std::vector<std::int64_t> ordered_places;
  if (has_phases) {
    std::vector<std::size_t> order(requests.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) {
      return std::pair(requests[i].series,
                       phase_of(requests[i], engine_.store, engine_.chunk_bytes));
    });
    for (const std::size_t i : order) {
      ordered_requests.push_back(requests[i]);
      ordered_places.push_back(places[i]);
    }
    requests = ordered_requests;
    places = ordered_places;
  }
  const FitTask task{.model = FitKind::ridge};
  for (std::size_t done = 0; done < requests.size(); done += engine_.plan.requests.size()) {
    on_device([&] {
      engine_.plan_chunk(requests.subspan(done), task);
      const auto own_places =
          state_->places.mirror_of(places.subspan(done, engine_.plan.requests.size()));
      const FittedChunk fitted = engine_.run_chunk(task);
      fit::write_ridge_fits(fitted.chunk, fitted.outputs, state_->slot_table, own_places);
    });
  }
}

void EnsembleEngine::write_phase_quantiles(std::span<const RecentRequest> requests) {
  on_device([&] {
    check(requests.size(), [&](std::size_t i) {
      const RecentRequest& request = requests[i];
      return state_->holds(request.target) && request.period >= 1 &&
             request.period <= request.target.origin && request.cycles >= 1 &&
             (request.block == 0 || request.period % request.block == 0) && request.blur >= 0 &&
             request.cycles * (2 * request.blur + 1) <= most_recent_values;
    });
    state_->phases.forecast(state_->slot_table, requests, engine_.chunk_bytes);
  });
}

void EnsembleEngine::write_random_walks(std::span<const Target> targets) {
  on_device([&] {
    check(targets.size(),
          [&](std::size_t i) { return state_->holds(targets[i]) && targets[i].origin >= 2; });
    fit::forecast_random_walk(state_->slot_table, state_->targets.mirror_of(targets));
  });
}

void EnsembleEngine::write_filter_bank(std::span<const BankRequest> requests,
                                       std::span<const Filter, bank_filters> filters) {
  on_device([&] {
    check(requests.size(), [&](std::size_t i) {
      const auto& [target, cycles, start, block, reach] = requests[i];
      const int span = target.origin - start;
      return state_->holds(target) && start >= 0 && block >= 1 && span >= block &&
             span % block == 0 && span / block <= most_bank_points &&
             cycles.of[0].harmonics + cycles.of[1].harmonics <= most_harmonics;
    });
    if (!state_->bank) state_->bank.emplace(filters);
    state_->bank->forecast(state_->slot_table, requests);
  });
}

void EnsembleEngine::combine(CombinationPlan& plan, std::span<double> output,
                             std::span<Diagnostics> all_diagnostics) {
  on_device([&] {
    State& state = *state_;
    const auto device_diagnostics = state.all_diagnostics.take(all_diagnostics.size());
    const fit::CombinedSteps steps = state.combine(plan, device_diagnostics, engine_.chunk_bytes);
    const auto changes = state.changes.copy_of(plan.changes);
    fit::finish_steps(steps, state.near_steps.copy_of(plan.near_steps), changes);
    const auto deviates = state.deviates.mirror_of(plan.deviates);
    const auto device_output = state.output.room_for(output);
    if (plan.statistic) {
      fit::summarize(
          {*plan.statistic, state.slot_table.series, steps, changes, device_diagnostics, deviates},
          device_output);
    } else {
      fit::write_steps(steps, deviates, device_output);
    }
    device::download(output.data(), device_output);
    if (plan.gives_ordinary) device::download(plan.changes.data(), changes);
    device::download(all_diagnostics.data(), device_diagnostics);
  });
}

void EnsembleEngine::combine_near_steps(const CombinationPlan& plan, std::span<double> steps,
                                        std::span<Diagnostics> all_diagnostics) {
  on_device([&] {
    const auto device_diagnostics = state_->all_diagnostics.take(all_diagnostics.size());
    device::download(steps.data(),
                     state_->combine(plan, device_diagnostics, engine_.chunk_bytes).slots);
    device::download(all_diagnostics.data(), device_diagnostics);
  });
}

std::vector<double> EnsembleEngine::slots() const {
  std::vector<double> copy(state_->slot_table.slots.size());
  on_device([&] { device::download(copy.data(), state_->slot_table.slots); });
  return copy;
}

}  // namespace emmsp::engine
