// From a table of point forecasts to one origin's finished forecast: a stand-in if need be, the
// intervals and quantiles, and the limits.
#pragma once

#include <span>
#include <vector>

#include "forecast/classic/errors.hpp"
#include "forecast/classic/fit_table.hpp"
#include "forecast/model/predicted.hpp"
#include "forecast/model/student.hpp"
#include "forecast/prepare/runs.hpp"

namespace emmsp::forecasting {

/// Writes the seasonal naive or naive forecast from the job's first n values.
void repeat_history(const Job& job, int n, std::span<double> forecast);

/// Holds scratch space, so each thread needs its own.
class IntervalEstimator {
 public:
  /// `levels` are the options' signed_levels, and `student` is made for them.
  IntervalEstimator(const Options& options, std::span<const double> levels,
                    const StudentTable& student)
      : options_(options), levels_(levels), student_(student) {}

  /// Fills in the columns and flags of `out`. `range` is that of the values before its origin.
  void finish(const Job& job, const FitTable& table, double range, Predicted& out);

 private:
  void gather_trials(const Job& job, const FitTable& table, int n);
  void summarize_trials(const Runs& runs);
  void find_half_widths(const Job& job, const Runs& runs, int n, double range, Predicted& out);

  const Options& options_;
  std::span<const double> levels_;
  const StudentTable& student_;
  std::vector<TrialForecast> trials_;
  TrialErrors errors_;
  std::vector<double> steps_;
  std::vector<double> summaries_;  ///< Of each trial's forecast, then of its actual values.
  std::vector<std::uint8_t> filled_;
};

}  // namespace emmsp::forecasting
