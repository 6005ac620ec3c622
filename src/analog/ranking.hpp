// How each model turns a window's score, Pearson's r with the query, into a rank and a weight.
#pragma once

#include <cmath>

#include "analog/parameters.hpp"
#include "device/order_statistics.hpp"

namespace emmsp::analog {

enum class Ranking {
  by_magnitude,  ///< The largest |r|, with equal weights. Flat windows and queries match nothing.
  by_value,      ///< The largest r, weighted by closeness. r is 0 for a flat window or query.
};

/// The score where the window or the query is flat, so that r is undefined.
KOKKOS_FORCEINLINE_FUNCTION double flat_score(Ranking ranking) {
  return ranking == Ranking::by_value ? 0.0 : +device::absent;
}

/// What candidates are ranked by, larger being better: |r|, or minus the distance 1 - r.
KOKKOS_INLINE_FUNCTION double merit_of(double score, Ranking ranking) {
  if (score == device::absent) return device::absent;
  return ranking == Ranking::by_magnitude ? std::fabs(score) : -(1 - score + least_distance);
}

/// A chosen neighbour's weight, relative to the others'.
KOKKOS_INLINE_FUNCTION double weight_of(double merit, Ranking ranking) {
  return ranking == Ranking::by_magnitude ? 1 : -1 / merit;
}

}  // namespace emmsp::analog
