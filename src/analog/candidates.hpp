// Which past windows a request may use.
#pragma once

#include <cstdint>

#include "core/request.hpp"
#include "device/space.hpp"
#include "device/stored_series.hpp"
#include "device/window.hpp"

namespace emmsp::analog {

/// The lags that a request may choose from: `count` of them, `step` apart.
struct Candidates {
  int nearest;
  int step;
  int count = 0;

  KOKKOS_FUNCTION explicit Candidates(const Request& request)
      : nearest(request.step == 1 ? request.horizon
                                  : device::round_up(request.horizon, request.step)),
        step(request.step) {
    // Step 1 skips the division, which is slow when the host plans millions of requests.
    const int span = request.origin - request.window - nearest;
    if (span >= 0) count = (step == 1 ? span : span / step) + 1;
  }

  KOKKOS_FUNCTION int lag(int index) const { return nearest + index * step; }
};

KOKKOS_INLINE_FUNCTION int most_neighbors(const Request& request) {
  return device::smaller(request.neighbors, Candidates(request).count);
}

/// Where the window at `lag` starts. Lag 0 is the query.
KOKKOS_INLINE_FUNCTION int start_of(const Request& request, int lag) {
  return request.origin - lag - request.window;
}

KOKKOS_FORCEINLINE_FUNCTION device::Window window_at(const double* values, const Request& request,
                                                     int lag) {
  return device::window_at(values + start_of(request, lag), request.window);
}

/// Whether over half of a window and the values that follow it are filled gaps. Such a window is
/// never used, since it would match values that were made up.
KOKKOS_INLINE_FUNCTION bool mostly_filled(const device::StoredSeries& series, int start,
                                          const Request& request) {
  if (!series.has_gaps()) return false;
  const int span = request.window + request.horizon;
  return 2 * series.filled_in(start, start + span) > span;
}

/// Where one request's candidates lie in arrays that several requests share.
struct CandidateList {
  int request = 0;
  int capacity = 0;
  std::int64_t first = 0;
};

}  // namespace emmsp::analog
