// Small sums over values that may have gaps.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "emmsp/input.hpp"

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

/// NaN if over a tenth are missing. In a sum, the other gaps count as the mean.
inline double statistic_of(std::span<const double> values, Summary::Statistic statistic) {
  const auto gaps =
      std::count_if(values.begin(), values.end(), [](double value) { return std::isnan(value); });
  if (values.empty() || 10 * gaps > std::ssize(values)) return NAN;
  if (statistic == Summary::Statistic::mean) return mean_of_real(values);
  if (statistic == Summary::Statistic::sum)
    return mean_of_real(values) * static_cast<double>(values.size());
  double highest = NAN;
  for (const double value : values) highest = std::fmax(highest, value);
  return highest;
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
