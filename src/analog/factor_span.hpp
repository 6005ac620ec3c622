// The features of an external factor that the ridge model compares and regresses on.
#pragma once

#include <cmath>

#include "analog/candidates.hpp"

namespace emmsp::analog {

/// One factor near the end of one window. Its shape is the `length` values at `around`, from a
/// period before that end to a horizon after it, less `mean`, the factor's mean over the window.
struct FactorSpan {
  const double* around;
  int length;
  double mean;
  /// The factor's mean over the horizon, times the square root of the horizon. That gives this one
  /// feature the same weight as the shape's values over the horizon have together.
  double level;

  KOKKOS_FUNCTION static int length_for(const Request& request) {
    return device::smaller(request.window, request.period) + request.horizon;
  }

  KOKKOS_FORCEINLINE_FUNCTION static FactorSpan at(const device::StoredFactor& factor,
                                                   const Request& request, int lag) {
    const int end = request.origin - lag;
    const int length = length_for(request);
    return {factor.values + end + request.horizon - length, length,
            factor.mean(end - request.window, request.window),
            factor.mean(end, request.horizon) * std::sqrt(1.0 * request.horizon)};
  }
};

}  // namespace emmsp::analog
