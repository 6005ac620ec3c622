// From the members' forecasts to one origin's finished forecast: their mean, the guard or a
// stand-in, the intervals and the floor. It knows nothing of how a member forecasts.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "emmsp/input.hpp"
#include "forecast/combine/fit_table.hpp"
#include "forecast/combine/intervals.hpp"
#include "forecast/combine/student.hpp"

namespace emmsp::forecasting {

/// One origin's forecast in the caller's units, and how it came about.
struct Predicted {
  const FitTable* table = nullptr;
  std::size_t origin = 0;  ///< An index into Job::origins().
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

/// Holds scratch space, so each thread needs its own.
class Combiner {
 public:
  Combiner(const Options& options, const StudentTable& student)
      : options_(options), student_(student) {}

  /// Fills in the columns and flags of `out`.
  void predict(const Job& job, Predicted& out);

 private:
  const double* mean_of_members(const Job& job, const FitTable& table, int n, std::size_t slot);
  void gather_trials(const Job& job, const FitTable& table, int n);
  double guard(const Job& job, int n, const double* own, Predicted& out);
  void find_half_widths(const Job& job, int n, const double* own, double guard, Predicted& out);

  const Options& options_;
  const StudentTable& student_;
  std::vector<double> means_;  ///< A slot for the origin, then one for each trial.
  std::vector<Trial> trials_;
  TrialErrors errors_;
};

}  // namespace emmsp::forecasting
