// What the analog members share.
#pragma once

#include <algorithm>

#include "forecast/prepare/recipe.hpp"

namespace emmsp::forecasting {

/// The short member's window if the series is long enough: a period, unless that is too brief to
/// have a shape.
inline int window_unit(const Recipe& recipe, int n) {
  const int period = recipe.period_at(n);
  return period >= 12 ? period : std::max({period, recipe.horizon(), 6});
}

}  // namespace emmsp::forecasting
