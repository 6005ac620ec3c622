// A backtest of a plan's rows: totals, calendar periods, products, or the steps after a gap.
#pragma once

#include <functional>
#include <vector>

#include "commands/plan/plan_rows.hpp"
#include "commands/runner.hpp"
#include "plan/total_sums.hpp"
#include "plan/totals.hpp"

namespace emmsp::commands {

class PlanBacktest {
 public:
  explicit PlanBacktest(const Settings& settings);

  /// Hears what the slice's series i adds to its totals' sums, from `offset` on.
  using Contribute =
      std::function<void(std::size_t i, std::size_t offset, std::span<const double> part)>;

  /// The numbers in a series' whole contribution to its totals. They grow with the origins.
  [[nodiscard]] std::size_t contribution_size() const { return size_; }

  /// Empty sums for the totals. Large ones lie in a temporary file.
  [[nodiscard]] plan::TotalSums new_sums() const;

  /// `predictions` may be null.
  std::vector<Backtest> score(const Slice& slice, RowSink* predictions,
                              const Contribute& contribute) const;

  /// Writes the totals' scores and predictions. They are numbered after so many `series`. Returns
  /// the scores of each, which are empty if none of its series has a result.
  std::vector<Backtest> write_totals(const plan::TotalSums& sums, std::size_t series, RowSink& rows,
                                     RowSink* predictions) const;

 private:
  class SliceScores;

  [[nodiscard]] plan::ContributionLayout layout_at(std::int64_t origin) const;

  const Settings& settings_;
  const SharedTimes* times_ = nullptr;  ///< Null without totals.
  PlanRows writer_;
  std::vector<Model> models_;  ///< The chosen one, and then the baselines.
  Origins origins_;
  plan::RowRule shared_rule_;
  std::size_t parts_;
  std::vector<std::int64_t> shared_origins_;
  /// Where each of those starts in a contribution. After them come the values before the first,
  /// which scale a total's MASE.
  std::vector<std::size_t> offsets_{0};
  std::size_t size_ = 0;
};

}  // namespace emmsp::commands
