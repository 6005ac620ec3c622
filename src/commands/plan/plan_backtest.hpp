// A backtest of a plan's rows: totals, calendar periods, products, or the steps after a gap.
#pragma once

#include <vector>

#include "commands/plan/plan_rows.hpp"
#include "commands/runner.hpp"
#include "plan/totals.hpp"

namespace emmsp::commands {

class PlanBacktest {
 public:
  explicit PlanBacktest(const Settings& settings);

  /// The memory that a series' results take until its slice is done.
  [[nodiscard]] std::size_t bytes_each() const { return sizeof(Backtest) + size_ * sizeof(double); }

  /// With totals it also gives each series' contribution to them. `predictions` may be null.
  std::vector<Backtest> score(const Slice& slice, RowSink* predictions,
                              std::vector<std::vector<double>>& contributions) const;

  /// Writes the totals' scores and predictions. They are numbered after so many `series`.
  void write_totals(const plan::TotalSums& sums, std::size_t series, RowSink& rows,
                    RowSink* predictions) const;

 private:
  class SliceScores;

  const Settings& settings_;
  const SharedTimes* times_ = nullptr;  ///< Null without totals.
  PlanRows writer_;
  std::vector<Model> models_;  ///< The chosen one, and then the baselines.
  Origins origins_;
  /// One for each shared origin. A contribution has them in turn, and then the values before the
  /// first origin, which scale a total's MASE.
  std::vector<plan::ContributionLayout> layouts_;
  std::vector<std::size_t> offsets_{0};
  std::size_t size_ = 0;
};

}  // namespace emmsp::commands
