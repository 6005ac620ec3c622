// Seeded series for the forecaster's tests.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

#include "emmsp/emmsp.hpp"

namespace samples {

using Values = std::vector<double>;
using Periods = std::vector<int>;

inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();
inline constexpr double no_floor = -std::numeric_limits<double>::infinity();
inline constexpr emmsp::Model all_models[] = {
    emmsp::Model::automatic, emmsp::Model::classic, emmsp::Model::seasonal_naive,
    emmsp::Model::naive,     emmsp::Model::analog,  emmsp::Model::structural};
inline constexpr emmsp::Model ensembles[] = {emmsp::Model::automatic, emmsp::Model::analog,
                                             emmsp::Model::structural};

inline bool is_ensemble(emmsp::Model model) {
  return std::find(std::begin(ensembles), std::end(ensembles), model) != std::end(ensembles);
}

/// Near normal, and the same with every standard library.
inline Values noise(int n, unsigned seed) {
  std::mt19937 random(seed);
  Values values(n, -3);
  for (double& value : values) {
    for (int term = 0; term < 3; ++term) value += random() / 2147483648.0;
  }
  return values;
}

inline Values walk(int n, unsigned seed) {
  Values values = noise(n, seed);
  for (int t = 1; t < n; ++t) values[t] += values[t - 1];
  return values;
}

/// A cycle of amplitude 10 about `level`, with noise of deviation 1 and a slow drift.
inline Values seasonal(int n, int period, unsigned seed, double level = 100) {
  Values values = noise(n, seed);
  const Values drift = walk(n, seed + 1000);
  for (int t = 0; t < n; ++t) {
    values[t] += level + 10 * std::sin(2 * std::numbers::pi * t / period) + 0.1 * drift[t];
  }
  return values;
}

/// Mostly zeros.
inline Values intermittent(int n, unsigned seed) {
  Values values = noise(n, seed);
  for (double& value : values) value = value > 1 ? std::round(3 * value) : 0;
  return values;
}

inline emmsp::Series view(std::span<const double> values, Periods periods = {}) {
  return {.values = values, .periods = std::move(periods)};
}

/// The forecast, then all lower bounds, then all upper bounds, then the quantiles.
inline Values columns(const emmsp::Forecast& forecast) {
  Values all = forecast.values;
  for (const auto& band : forecast.intervals)
    all.insert(all.end(), band.lower.begin(), band.lower.end());
  for (const auto& band : forecast.intervals)
    all.insert(all.end(), band.upper.begin(), band.upper.end());
  for (const auto& quantile : forecast.quantiles)
    all.insert(all.end(), quantile.values.begin(), quantile.values.end());
  return all;
}

inline Values columns(const emmsp::Prediction& prediction) {
  Values all(prediction.values.begin(), prediction.values.end());
  all.insert(all.end(), prediction.lower.begin(), prediction.lower.end());
  all.insert(all.end(), prediction.upper.begin(), prediction.upper.end());
  all.insert(all.end(), prediction.quantiles.begin(), prediction.quantiles.end());
  return all;
}

/// The largest difference; infinite if the sizes differ or a value is NaN.
inline double distance(std::span<const double> a, std::span<const double> b) {
  double largest = a.size() == b.size() ? 0 : HUGE_VAL;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    largest = std::isnan(a[i] - b[i]) ? HUGE_VAL : std::max(largest, std::abs(a[i] - b[i]));
  }
  return largest;
}

/// The texts of one kind of note, joined.
inline std::string said(const emmsp::Outcome& outcome, emmsp::Note::Kind kind) {
  std::string texts;
  for (const emmsp::Note& note : outcome.notes) {
    if (note.kind == kind) texts += note.text;
  }
  return texts;
}

inline bool mentions(const std::string& text, const char* part) {
  return text.find(part) != std::string::npos;
}

inline emmsp::Backtest backtest_one(const emmsp::Series& series, const emmsp::Options& options,
                                    const emmsp::BacktestOptions& backtest_options) {
  return emmsp::backtest({&series, 1}, options, backtest_options).front();
}

}  // namespace samples
