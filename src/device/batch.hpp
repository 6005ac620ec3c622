// A chunk of requests on the device. The search fills in its neighbours, and a fit reads them.
#pragma once

#include <cstdint>

#include "core/request.hpp"
#include "device/space.hpp"
#include "device/window.hpp"

namespace emmsp::device {

/// One uploaded series. The pointers are valid on the device.
struct Series {
  const double* values = nullptr;
  const int* filled_before = nullptr;  ///< Filled values before each index; null if there are none.
  const double* factors = nullptr;     ///< One factor after another.
  int size = 0;
  int factor_count = 0;
  int factor_size = 0;

  KOKKOS_FUNCTION const double* factor(int index) const {
    return factors + std::int64_t{index} * factor_size;
  }

  /// Whether over half of a window and the values that follow it are filled gaps.
  KOKKOS_FUNCTION bool mostly_filled(int start, const Request& request) const {
    if (filled_before == nullptr) return false;
    const int span = request.window + request.horizon;
    return 2 * (filled_before[smaller(start + span, size)] - filled_before[start]) > span;
  }
};

/// The lags that a request may choose from: `count` of them, `step` apart.
struct Candidates {
  int nearest;
  int step;
  int count = 0;

  KOKKOS_FUNCTION explicit Candidates(const Request& request)
      : nearest(request.step == 1 ? request.horizon : round_up(request.horizon, request.step)),
        step(request.step) {
    // The host plans millions of requests with step 1, and divisions would show in that.
    const int span = request.origin - request.window - nearest;
    if (span >= 0) count = (step == 1 ? span : span / step) + 1;
  }

  KOKKOS_FUNCTION int lag(int index) const { return nearest + index * step; }
};

KOKKOS_INLINE_FUNCTION int most_neighbors(const Request& request) {
  return smaller(request.neighbors, Candidates(request).count);
}

/// Where the window at `lag` starts. Lag 0 is the query.
KOKKOS_INLINE_FUNCTION int start_of(const Request& request, int lag) {
  return request.origin - lag - request.window;
}

KOKKOS_FORCEINLINE_FUNCTION Window window_at(const double* values, const Request& request,
                                             int lag) {
  return window_at(values + start_of(request, lag), request.window);
}

/// One factor around one window's end: its shape from a period before the end to a horizon after
/// it, relative to the window's mean, and then its level over the horizon.
struct FactorSpan {
  const double* around;
  int length;
  double mean;
  double level;  ///< Times the root of the horizon, so that it weighs as much as the shape there.

  KOKKOS_FUNCTION static int length_for(const Request& request) {
    return smaller(request.window, request.period) + request.horizon;
  }

  KOKKOS_FUNCTION static FactorSpan at(const double* factor, const Request& request, int lag) {
    const double* future = factor + request.origin - lag;
    const int length = length_for(request);
    return {future + request.horizon - length, length, window_at(factor, request, lag).mean(),
            window_at(future, request.horizon).mean() * std::sqrt(1.0 * request.horizon)};
  }
};

struct Batch {
  Array<Series> series;
  Array<Request> requests;
  Array<std::int64_t> first_neighbor;
  /// From the search: lags, scores and relative weights, most recent first.
  Array<Neighbor> neighbors;
  Array<int> used;
  /// From the search: `most_factors` for each request, the reciprocal of a factor's scale, or 0
  /// for one that says nothing.
  Array<double> factor_gains;
  int most_factors = 0;

  KOKKOS_FUNCTION Neighbor* neighbors_of(int request) const {
    return neighbors.data() + first_neighbor(request);
  }
  KOKKOS_FUNCTION double* factor_gains_of(int request) const {
    return factor_gains.data() + std::int64_t{request} * most_factors;
  }
};

}  // namespace emmsp::device
