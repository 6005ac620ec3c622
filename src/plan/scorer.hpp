// A backtest's scores for rows that the library has not seen: totals, periods and products.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "emmsp/results.hpp"
#include "plan/estimates.hpp"

namespace emmsp::plan {

/// Its scores are defined as the library's are.
class EstimateScorer {
 public:
  /// The first bounds of each estimate are those of `levels`, which must outlive this.
  explicit EstimateScorer(std::span<const double> levels)
      : levels_(levels), covered_(levels.size()) {}

  /// The rows of one origin.
  void add(std::span<const Estimate> rows);

  [[nodiscard]] Score score(Model model, double usual_change) const;

 private:
  std::span<const double> levels_;
  std::vector<double> covered_;
  std::size_t origins_ = 0;
  double count_ = 0, absolute_ = 0, root_of_squares_ = 0, relative_ = 0, excess_ = 0, size_ = 0,
         pinball_ = 0;
};

/// The divisor of MASE: the mean absolute change between runs of `points` that lie about a period
/// apart. NaN if there is none.
double usual_change(std::span<const double> history, int period, int points,
                    std::optional<Statistic> statistic);

}  // namespace emmsp::plan
