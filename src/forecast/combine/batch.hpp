// One filling of the slot table: some origins and their trials, the members' forecasts from all of
// them, and the combinations of those. Origins a whole number of trial spacings apart share their
// trials.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "forecast/combine/trials.hpp"
#include "forecast/members/member.hpp"

namespace emmsp::forecasting {

/// A combination with all that a batch must know of its job. Batches are filled by one thread,
/// which would spend most of its time waiting for the jobs' memory.
struct PlannedCombination {
  Combination combination;
  TrialOrigins trials;
  bool has_effects = false;
};

class CombinationBatch {
 public:
  /// `deviates` are the quantiles to give, on the scale of knot_deviate.
  CombinationBatch(Fitter& fitter, MemberList list, std::vector<double> deviates,
                   const Options& options);

  /// Whether this origin should wait for the next batch.
  [[nodiscard]] bool is_full_for(const PlannedCombination& next) const;

  /// Lists the combination's trials and gives it its rows. Those that share trials must come one
  /// after another, by ascending origin. `near_steps` is the Slot of its near forecast, if it has
  /// one.
  void add(const PlannedCombination& planned, std::span<const double> near_steps = {});

  /// Runs the members and the combiner. The results last until `clear`.
  void run(const Progress& progress);
  [[nodiscard]] bool has_only_stand_ins(std::size_t i) const;
  [[nodiscard]] std::span<const double> output(std::size_t i) const;
  [[nodiscard]] std::span<const StepChange> changes(std::size_t i) const;
  [[nodiscard]] const Diagnostics& diagnostics(std::size_t i) const { return diagnostics_[i]; }

  /// The next combinations' outputs will be their Slots if they `are_near`, and else their columns.
  void clear(bool are_near);

 private:
  /// What some rows need: each member's targets, and the doubles of all their slots.
  struct Counts {
    std::array<std::size_t, most_members> targets{};
    std::array<std::int64_t, most_members> doubles{};
  };
  struct Lists {
    engine::CombinationPlan plan;
    std::vector<Target> rows;
    std::vector<int> row_order;
    std::vector<Target> targets;
    std::vector<double> output;
  };

  [[nodiscard]] bool shares_trials(const Combination& next) const;
  [[nodiscard]] std::size_t outputs_of(const Combination& combination) const;
  void list_changes();
  int row_at(const Combination& combination, int origin);
  void choose_members(std::size_t row, Counts& counts);
  std::vector<std::span<const Target>> list_targets();

  Fitter& fitter_;
  MemberList list_;
  engine::CombinationPlan& plan_;
  engine::BatchLimits limits_;
  std::vector<Target>& rows_;
  std::vector<int>& row_order_;  ///< Rows that may be shared ascend by origin in it.
  std::size_t series_count_ = 0;
  bool mixes_periods_ = false;
  bool are_near_ = false;
  std::vector<Target>& targets_;   ///< One member's after another's.
  int first_shared_row_ = 0;       ///< The rows from here on may serve the next combination.
  std::int64_t slot_doubles_ = 0;  ///< Until the batch runs, as if every member forecast every row.
  std::int64_t step_doubles_ = 0;  ///< Of the combined steps.
  std::int64_t change_count_ = 0;
  std::int64_t output_count_ = 0;
  std::vector<double>& output_;
  std::vector<Diagnostics> diagnostics_;
};

}  // namespace emmsp::forecasting
