#include "forecast/series/values.hpp"

#include <algorithm>
#include <cmath>

#include "core/limits.hpp"
#include "core/message.hpp"
#include "forecast/series/parameters.hpp"

namespace emmsp::forecasting {

PositionRange real_extent(std::span<const double> values) {
  if (values.size() > limits::points) {
    throw MessageError(Error::Kind::data,
                       Message("the series has {} points, and the limit is {}: use its latest part",
                               values.size(), limits::points));
  }
  const auto is_finite = [](double value) { return std::isfinite(value); };
  const auto first = std::find_if(values.begin(), values.end(), is_finite);
  if (first == values.end()) {
    throw Error(Error::Kind::data, "the series has no values: give it at least one number");
  }
  const auto last = std::find_if(values.rbegin(), values.rend(), is_finite);
  return {static_cast<int>(first - values.begin()), static_cast<int>(values.rend() - last)};
}

int first_nonzero(std::span<const double> values) {
  const auto counts = [](double value) { return value != 0 && std::isfinite(value); };
  return static_cast<int>(std::find_if(values.begin(), values.end(), counts) - values.begin());
}

double safe_scale(std::span<const double> values) {
  constexpr int largest_exponent = 1000;  // Two to this power is still finite.
  double largest = 0;
  for (const double value : values) {
    if (std::abs(value) > largest && std::isfinite(value)) largest = std::abs(value);
  }
  const int exponent = largest > 0 ? std::ilogb(largest) : 0;
  // Large values shrink no further than they must, which spares the small ones beside them.
  if (exponent > safe_exponent) return std::ldexp(1.0, safe_exponent - exponent);
  return exponent < -safe_exponent ? std::ldexp(1.0, std::min(-exponent, largest_exponent)) : 1.0;
}

}  // namespace emmsp::forecasting
