// A series as a model sees it: trimmed, without holes, and at a size whose squares are safe.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "emmsp/input.hpp"
#include "forecast/effects/effects.hpp"
#include "forecast/series/model_settings.hpp"
#include "forecast/series/notes.hpp"
#include "forecast/series/shape.hpp"
#include "forecast/series/values.hpp"

namespace emmsp::forecasting {

struct Prepared {
  int offset = 0;  ///< The caller's position of values[0].
  double scale = 1;
  int sign = 1;  ///< -1 for an ensemble's series that is mostly negative.
  /// Times `sign` and `scale`. They lie in memory that a group of jobs shares.
  std::span<double> values;
  std::vector<std::uint8_t> filled;  ///< Empty if no value is.
  /// As `values`, but with wild readings as they came and NaN in the gaps. Empty if that is no
  /// change.
  std::vector<double> readings;
  std::vector<std::vector<double>> factors;  ///< Those that the searches see, each at a safe size.
  Effects effects;  ///< They have been taken out of the values and the readings.
  OneSidedness one_sidedness;
  int direction = 0;   ///< 1 if the values have only risen, and -1 if they have only fallen.
  int first_zero = 0;  ///< The size if there is none.
  /// Earlier origins, as the caller's positions, would have had the values prepared differently.
  int first_origin = 0;
  int first_wild = -1;  ///< The first reading that was replaced, if any.

  [[nodiscard]] int size() const { return static_cast<int>(values.size()); }
  [[nodiscard]] bool is_filled(int t) const { return !filled.empty() && filled[t] != 0; }

  /// Turns what was forecast from n values into the caller's units, finite and within their limits.
  /// Each value is a sum of `terms` steps.
  void publish(std::span<double> forecast, int n, const Options& options, int terms = 1) const;

  struct Limits {
    double lowest;
    double highest;
  };
  /// Of a forecast from n values, in the caller's units.
  [[nodiscard]] Limits limits(int n, const Options& options) const;
};

/// The launch that an ensemble's history starts with at some origins, if there is one.
std::optional<Launch> launch_of(const Input& input, const ModelSettings& settings);

/// The values that a forecast from the end of the input reads.
PositionRange history_of(const Input& input, const ModelSettings& settings);

/// `storage` has room for all the input's values. The effects must reach past them.
Prepared prepare_values(const Input& input, const ModelSettings& settings, bool repair_outliers,
                        const Notes& notes, std::span<double> storage, Effects effects = {});

}  // namespace emmsp::forecasting
