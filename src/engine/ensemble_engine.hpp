// The members' forecasts stay on the device, in a table of slots. Members fill the slots, the
// combiner reads them, and only its output returns to the host.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/combination.hpp"
#include "core/member_requests.hpp"
#include "emmsp/input.hpp"
#include "engine/batch_limits.hpp"
#include "engine/engine.hpp"

namespace emmsp::engine {

/// Which slots to combine, and into what.
struct CombinationPlan {
  std::vector<MemberPrior> members;
  std::vector<double> deviates;  ///< The quantiles to give, on the scale of knot_deviate.
  std::vector<std::int64_t>
      places;  ///< By row, then member; -1 if the member has no forecast of it.
  std::vector<TrialRow> trials;
  std::vector<StepChange> changes;
  std::vector<Combination> combinations;
  std::vector<double> near_steps;  ///< The Slots that `Combination::first_near` points into.
  /// If set, the output holds each combination's summary in place of its steps.
  std::optional<Summary::Statistic> statistic;
  bool gives_ordinary = false;  ///< Whether to fill in each StepChange::ordinary.
};

class EnsembleEngine {
 public:
  /// The engine holds the series, and must outlive the slot table.
  explicit EnsembleEngine(Engine& engine);
  ~EnsembleEngine();
  EnsembleEngine(const EnsembleEngine&) = delete;
  EnsembleEngine& operator=(const EnsembleEngine&) = delete;

  /// For the bytes of the slots.
  [[nodiscard]] BatchLimits limits() const;

  /// Discards all slots, and makes room for this many doubles of new ones.
  void clear(std::int64_t doubles);

  // Each of these fills the slots that its requests name.
  void write_ridge_fits(std::span<const Request> requests, std::span<const std::int64_t> places);
  void write_phase_quantiles(std::span<const RecentRequest> requests);
  void write_random_walks(std::span<const Target> targets);
  /// List a series' requests by ascending origin, so that they share passes over it. The filters
  /// must be the same in every call.
  void write_filter_bank(std::span<const BankRequest> requests,
                         std::span<const Filter, bank_filters> filters);

  /// Writes each combination's output and diagnostics.
  void combine(CombinationPlan& plan, std::span<double> output,
               std::span<Diagnostics> all_diagnostics);

  /// Stops short of the output, and writes each combination's Slot, to serve as `near_steps`.
  void combine_near_steps(const CombinationPlan& plan, std::span<double> steps,
                          std::span<Diagnostics> all_diagnostics);

  /// A copy of all the slots, for tests.
  [[nodiscard]] std::vector<double> slots() const;

 private:
  struct State;
  Engine::State& engine_;
  std::unique_ptr<State> state_;
};

}  // namespace emmsp::engine
