// A series as kernels see it.
#pragma once

#include "device/lanes.hpp"

namespace emmsp::device {

struct StoredFactor {
  const double* values = nullptr;
  /// For each index, the sum of the earlier values' differences from the first.
  const double* sums_before = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION double mean(int begin, int length) const {
    return values[0] + (sums_before[begin + length] - sums_before[begin]) * (1.0 / length);
  }
};

/// One uploaded series. The pointers are valid on the device.
struct StoredSeries {
  const double* values = nullptr;
  const double* readings = nullptr;    ///< The values before any repair, with NaN in the gaps.
  const int* filled_before = nullptr;  ///< Filled gaps before each index; null if there are none.
  const StoredFactor* factors = nullptr;
  int size = 0;
  int factor_count = 0;
  int factor_size = 0;

  KOKKOS_FUNCTION bool has_gaps() const { return filled_before != nullptr; }

  /// For a series with gaps: how many lie in [begin, end). `end` may lie past the series.
  KOKKOS_FUNCTION int filled_in(int begin, int end) const {
    return filled_before[smaller(end, size)] - filled_before[begin];
  }
};

}  // namespace emmsp::device
