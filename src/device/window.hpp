// A window of a series, centred on its mean, as both the search and the fits see it.
#pragma once

#include <cmath>

#include "device/ordered_sum.hpp"

namespace emmsp::device {

/// The mean is kept as a sum of two parts: `anchor`, the window's last value, and `offset`, the
/// mean difference from it. Subtracting them in turn loses no digits when the values are large and
/// close together, and centres a flat window to exactly 0.
struct Window {
  const double* values;
  int length;
  double anchor;
  double offset;

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION Value centred(const Value& value) const {
    return (value - anchor) - offset;
  }
  KOKKOS_FORCEINLINE_FUNCTION double mean() const { return anchor + offset; }
};

/// The mean of `window.centred`, which is 0 but for rounding once the offset is right.
KOKKOS_FORCEINLINE_FUNCTION double centred_mean(const Window& window) {
  const auto sums = ordered_sums_over<1>(
      window.values, window.length,
      [&](int /*i*/, const auto& value, auto& sum) { sum.of[0] += window.centred(value); });
  return sums.of[0] / window.length;
}

KOKKOS_FORCEINLINE_FUNCTION Window window_at(const double* values, int length) {
  Window window{values, length, values[length - 1], 0};
  window.offset = centred_mean(window);
  return window;
}

struct Products {
  double squares;  ///< Of the first window's centred values.
  double cross;    ///< Of the two windows' centred values.
};

KOKKOS_FORCEINLINE_FUNCTION Products centred_products(const Window& first, const Window& second) {
  const auto sums =
      ordered_sums_over<2>(first.values, first.length, [&](int i, const auto& raw, auto& sum) {
        const auto value = first.centred(raw);
        sum.of[0] += value * value;
        sum.of[1] += value * second.centred(load_like(sum, second.values + i));
      });
  return {sums.of[0], sums.of[1]};
}

/// A window's norm, or 0 if it is flat. So small a sum of squares counts as flat, because its terms
/// have lost digits by underflow, and no bound on a scan's error would hold.
KOKKOS_FORCEINLINE_FUNCTION double norm_from(double squares) {
  return squares > 0x1p-960 ? std::sqrt(squares) : 0;
}

/// The length of the centred window as a vector. 0 exactly when it is flat.
KOKKOS_FORCEINLINE_FUNCTION double norm_of(const Window& window) {
  return norm_from(centred_products(window, window).squares);
}

}  // namespace emmsp::device
