// Where a series' real values lie, and how large they are.
#pragma once

#include <span>

namespace emmsp::forecasting {

/// The positions from the first real value to one past the last.
struct PositionRange {
  int begin = 0;
  int end = 0;
};

/// Throws Error if there is no real value, or too many.
PositionRange real_extent(std::span<const double> values);

/// The position of the first real value other than 0, or the size if there is none.
int first_nonzero(std::span<const double> values);

/// A power of two that brings `values` to where their squares neither overflow nor vanish.
/// It is 1 for all but extreme magnitudes.
double safe_scale(std::span<const double> values);

}  // namespace emmsp::forecasting
