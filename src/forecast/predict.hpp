// The one path of forecasts and backtests: forecast from every origin of a group of jobs, and hand
// the forecasts over.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "core/combination.hpp"
#include "emmsp/input.hpp"
#include "forecast/fitter.hpp"

namespace emmsp::forecasting {

/// One origin's forecast in the caller's units, and how it came about.
struct Predicted {
  int job = 0;
  std::size_t origin = 0;  ///< An index into Job::origins().
  int horizon = 0;         ///< In runs of steps.
  int levels = 0;
  /// The point forecast, then a horizon of values for each of `signed_levels`.
  std::span<double> columns{};
  bool is_too_short = false;     ///< For the model, so another stood in.
  bool found_no_window = false;  ///< So the last value stood in.
  bool has_naive_intervals = false;
  /// Of an ensemble. It lasts as the columns do, and its position is among the prepared values.
  const Verdict* verdict = nullptr;

  [[nodiscard]] std::span<double> values() const { return columns.first(horizon); }
  [[nodiscard]] std::span<double> lower() const { return columns.subspan(horizon, bounds()); }
  [[nodiscard]] std::span<double> upper() const {
    return columns.subspan(horizon + bounds(), bounds());
  }
  [[nodiscard]] std::span<double> quantiles() const {
    return columns.subspan(horizon + 2 * bounds());
  }
  [[nodiscard]] std::size_t bounds() const { return std::size_t{1} * levels * horizon; }
};

/// Every bound and quantile that the options ask for, as the level of the interval that it ends:
/// negative for a lower end. Lower bounds come first, then upper ones, then quantiles.
std::vector<double> signed_levels(const Options& options);

/// Receives forecasts by job, then origin, on the calling thread. They last until it returns.
using Sink = std::function<void(std::span<const Predicted>)>;

/// The jobs share one model. The fitter is turned to them, or to parts of them.
void predict_all(std::span<const Job> jobs, const Options& options, Fitter& fitter,
                 const Progress& progress, const Sink& sink);

}  // namespace emmsp::forecasting
