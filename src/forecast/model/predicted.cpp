#include "forecast/model/predicted.hpp"

#include <cmath>

namespace emmsp::forecasting {

std::vector<double> signed_levels(const Options& options) {
  std::vector<double> all;
  all.reserve(2 * options.levels.size() + options.quantiles.size());
  for (const double level : options.levels) all.push_back(-level);
  all.insert(all.end(), options.levels.begin(), options.levels.end());
  for (const double quantile : options.quantiles) {
    // Rounded, so that the quantile 0.05 gives the very bound of the level 99.9.
    const double rounded = std::round((2 * quantile - 100) * 1e10) / 1e10;
    all.push_back(std::abs(rounded) < 100 ? rounded : std::nextafter(rounded, 0));
  }
  return all;
}

}  // namespace emmsp::forecasting
