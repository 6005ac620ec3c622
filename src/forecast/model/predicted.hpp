// What every model hands over for each origin of a group of jobs.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "core/combination.hpp"
#include "emmsp/input.hpp"
#include "forecast/model/fitter.hpp"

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
  const Diagnostics* diagnostics = nullptr;
  std::span<double> parts{};  ///< If they are wanted: a horizon of values for each.

  [[nodiscard]] std::span<double> values() const { return columns.first(horizon); }
  [[nodiscard]] std::span<double> lower() const { return columns.subspan(horizon, bounds()); }
  [[nodiscard]] std::span<double> upper() const {
    return columns.subspan(horizon + bounds(), bounds());
  }
  [[nodiscard]] std::span<double> quantiles() const {
    return columns.subspan(horizon + 2 * bounds());
  }
  [[nodiscard]] std::span<double> part(std::size_t index) const {
    return parts.subspan(index * horizon, horizon);
  }
  /// They mean something only if the options asked for them.
  [[nodiscard]] std::optional<StepCorrelations> correlations() const {
    return diagnostics != nullptr ? std::optional(std::to_array(diagnostics->correlations))
                                  : std::nullopt;
  }
  [[nodiscard]] std::size_t bounds() const { return std::size_t{1} * levels * horizon; }
};

/// Every bound and quantile that the options ask for, as the level of the interval that it ends:
/// negative for a lower end. Lower bounds come first, then upper ones, then quantiles.
std::vector<double> signed_levels(const Options& options);

/// Receives forecasts by job, then origin, on the calling thread. They last until it returns.
using PredictionSink = std::function<void(std::span<const Predicted>)>;

}  // namespace emmsp::forecasting
