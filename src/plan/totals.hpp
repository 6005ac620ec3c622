// Totals over series. Each series gives a contribution, a flat array of numbers, and all that a
// total needs is the sum of its series' contributions. So workers can make them apart, and adding
// them in the input's order gives the same bits however the work was divided.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "plan/estimates.hpp"

namespace emmsp::plan {

/// What a contribution holds for one set of rows from one origin: the series' latest residuals, its
/// errors in forecasting those, and in each case its estimate for each cell.
class ContributionLayout {
 public:
  /// `runs` are on the `shared` axis. `parts` counts Estimate::parts.
  ContributionLayout(const StepAxis& shared, std::vector<Run> runs,
                     std::optional<Statistic> statistic, std::size_t cases, std::size_t parts);

  [[nodiscard]] std::size_t size() const;
  /// The residuals lie before the first case, and each case ends where the next starts.
  [[nodiscard]] std::size_t start_of_case(std::size_t number) const;
  [[nodiscard]] const StepAxis& axis() const { return axis_; }
  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }

  /// Sums and means add up, so their cells are the runs. A total's peak is not made of its series'
  /// peaks, so those cells are the steps.
  [[nodiscard]] bool cells_are_runs() const { return steps_.empty(); }
  [[nodiscard]] const std::vector<Run>& cells() const { return cells_are_runs() ? runs_ : steps_; }

  /// `out` starts as zeros, and must have its first case by the time that it gets the residuals,
  /// which end at the origin of the series' `own` axis.
  void put_residuals(std::span<const double> residuals, const StepAxis& own,
                     std::span<double> out) const;
  void put_case(std::size_t number, std::span<const Estimate> of_cells,
                std::span<double> out) const;

  /// The rows of a total, from the sum of its series' contributions.
  [[nodiscard]] RowEstimates total_of(std::span<const double> sum, bool has_factors) const;

 private:
  /// Cells at about the same distance share one correlation: the first, the second, the next two,
  /// the next four, and so on.
  struct LagBand {
    int first = 0;
    int count = 1;
  };

  [[nodiscard]] std::size_t cell_size() const;
  [[nodiscard]] Estimates cells_of(std::span<const double> sum, std::size_t number,
                                   std::span<const double> correlations) const;

  StepAxis axis_;
  std::vector<Run> runs_;
  std::optional<Statistic> statistic_;
  std::size_t cases_;
  std::size_t parts_;
  std::vector<Run> steps_;
  std::size_t window_ = 0;
  std::vector<LagBand> reaches_;
  std::vector<std::size_t> reach_of_cell_;
};

}  // namespace emmsp::plan
