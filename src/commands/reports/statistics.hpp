// Small sums over values that may have gaps.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "plan/runs.hpp"

namespace emmsp::commands {

/// NaN if all are missing.
inline double mean_of_real(std::span<const double> values) {
  double sum = 0;
  double count = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    sum += value;
    ++count;
  }
  return sum / count;
}

inline double deviation_of_real(std::vector<double> values) {
  const double mean = mean_of_real(values);
  for (double& value : values) value = (value - mean) * (value - mean);
  return std::sqrt(mean_of_real(values));
}

/// NaN if over a tenth are missing. In a sum, the other gaps count as the mean.
inline double statistic_of(std::span<const double> values, plan::Statistic statistic) {
  const auto gaps =
      std::count_if(values.begin(), values.end(), [](double value) { return std::isnan(value); });
  if (values.empty() || 10 * gaps > std::ssize(values)) return NAN;
  if (statistic == plan::Statistic::mean) return mean_of_real(values);
  if (statistic == plan::Statistic::sum)
    return mean_of_real(values) * static_cast<double>(values.size());
  double extreme = NAN;
  for (const double value : values)
    extreme =
        statistic == plan::Statistic::max ? std::fmax(extreme, value) : std::fmin(extreme, value);
  return extreme;
}

/// How large a series' latest values are, for ranking it among others.
inline double recent_size(std::span<const double> values) {
  constexpr std::size_t most_values = 336;
  double mean = 0;
  double count = 0;
  for (const double value : values.last(std::min(values.size(), most_values))) {
    if (!std::isnan(value)) mean += (std::abs(value) - mean) / ++count;
  }
  return mean;
}

/// Indices of the keys that are not NaN, the largest first.
inline std::vector<std::size_t> largest_first(const std::vector<double>& keys) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (!std::isnan(keys[i])) order.push_back(i);
  }
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return keys[a] > keys[b]; });
  return order;
}

}  // namespace emmsp::commands
