// From a table of fits to one origin's finished forecast: stand-in, guard, intervals and floor.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "emmsp/input.hpp"
#include "forecast/fit_table.hpp"
#include "forecast/intervals.hpp"
#include "forecast/job.hpp"

namespace emmsp::forecasting {

/// One origin's forecast in the caller's units, and how it came about.
struct Predicted {
  const FitTable* table = nullptr;
  std::size_t origin = 0;  ///< An index into Job::origins.
  double range = 0;        ///< Of the prepared values before the origin.
  /// The forecast, then each level's lower bounds, then each level's upper bounds.
  std::span<double> columns{};
  int horizon = 0;
  bool has_stand_in = false;  ///< A naive model took the model's place.
  bool is_averaged = false;   ///< With the stand-in, since there was no trial.
  bool has_naive_intervals = false;

  [[nodiscard]] std::span<double> values() const { return columns.first(horizon); }
  [[nodiscard]] std::span<double> lower() const { return columns.subspan(horizon, bounds()); }
  [[nodiscard]] std::span<double> upper() const { return columns.last(bounds()); }
  [[nodiscard]] std::size_t bounds() const { return (columns.size() - horizon) / 2; }
};

/// Writes the seasonal naive or naive forecast from the job's first n values.
void repeat_history(const Job& job, int n, std::span<double> forecast);

/// Holds scratch space, so each thread needs its own.
class Predictor {
 public:
  Predictor(const Options& options, const StudentTable& student)
      : options_(options), student_(student) {}

  /// Fills in the columns and flags of `out`.
  void predict(const Job& job, Predicted& out);

 private:
  void gather_trials(const Job& job, const FitTable& table, int n);
  double guard(const Job& job, int n, Predicted& out);
  void find_half_widths(const Job& job, int n, double guard, Predicted& out);

  const Options& options_;
  const StudentTable& student_;
  std::vector<Trial> trials_;
  TrialErrors errors_;
};

}  // namespace emmsp::forecasting
