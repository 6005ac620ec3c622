// The runs of steps that a forecast has a value for: one step each, unless it is summarized.
#pragma once

#include <span>

#include "forecast/prepare/job.hpp"

namespace emmsp::forecasting {

struct Runs {
  Runs(const Job& job, const Options& options);

  [[nodiscard]] int count() const { return (horizon + step - 1) / step; }
  [[nodiscard]] bool are_steps() const { return step == 1; }

  /// Writes the statistic of each run of `steps`, or NaN if one of its values is missing. The two
  /// arrays may be the same.
  void summarize(const double* steps, double* values) const;

  /// As Prepared::publish, for columns with a value for each run.
  void publish(const Prepared& data, std::span<double> columns, int n,
               const Options& options) const;

  int horizon;
  int step = 1;
  Summary::Statistic statistic = Summary::Statistic::mean;
};

}  // namespace emmsp::forecasting
