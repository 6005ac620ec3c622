// The requests that are on the device together. The search fills in their neighbours, and a fit
// reads them.
#pragma once

#include <cstdint>

#include "analog/candidates.hpp"

namespace emmsp::analog {

struct Chunk {
  device::Array<device::StoredSeries> series;
  device::Array<Request> requests;
  device::Array<std::int64_t> first_neighbor;
  /// From the search: lags, scores and relative weights, most recent first.
  device::Array<Neighbor> neighbors;
  device::Array<int> used;  ///< From the search: how many neighbours each request got.
  /// From the reranking: `most_factors` numbers for each request. Each is the reciprocal of a
  /// factor's scale, or 0 if that factor is the same around every candidate.
  device::Array<double> factor_gains;
  int most_factors = 0;

  KOKKOS_FUNCTION Neighbor* neighbors_of(int request) const {
    return neighbors.data() + first_neighbor(request);
  }
  KOKKOS_FUNCTION double* factor_gains_of(int request) const {
    return factor_gains.data() + std::int64_t{request} * most_factors;
  }
};

}  // namespace emmsp::analog
