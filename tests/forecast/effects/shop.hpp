// Seeded sales whose true course is known, with factors planted in them.
#pragma once

#include <deque>
#include <functional>
#include <string>

#include "forecast/dates/dated.hpp"

namespace samples {

using Course = std::function<double(int)>;

/// A series that owns its values and factors. Those run on through the horizon.
class Shop {
 public:
  /// The noise multiplies, and has the deviation `noisiness`.
  Shop(int known, int horizon, const Course& course, unsigned seed, double noisiness = 0.03)
      : known_(known), truth_(known + horizon), values_(noise(known + horizon, seed)) {
    for (int t = 0; t < known + horizon; ++t)
      values_[t] = (truth_[t] = course(t)) * (1 + noisiness * values_[t]);
  }

  emmsp::Factor& add(const std::string& name, const Course& value_at) {
    Values& values = factor_values_.emplace_back(truth_.size());
    for (int t = 0; t < std::ssize(values); ++t) values[t] = value_at(t);
    return factors_.emplace_back(emmsp::Factor{name, values});
  }

  [[nodiscard]] emmsp::Series series() const {
    return {.values = std::span(values_).first(known_),
            .factors = factors_,
            .frequency = frequency,
            .start = start,
            .horizon = static_cast<int>(truth_.size()) - known_,
            .id = id};
  }

  /// With the values of the horizon too, as for a backtest.
  [[nodiscard]] emmsp::Series whole() const {
    emmsp::Series all = series();
    all.values = values_;
    return all;
  }

  [[nodiscard]] double truth(int step) const { return truth_.at(known_ + step); }

  /// The largest error of a forecast, as a share of the true value.
  [[nodiscard]] double worst_miss(const emmsp::Forecast& forecast) const {
    REQUIRE(forecast.values.size() + known_ == truth_.size());
    double worst = 0;
    for (int step = 0; step < std::ssize(forecast.values); ++step)
      worst = std::max(worst, distance({{forecast.values[step] / truth(step)}}, {{1.0}}));
    return worst;
  }

  Values& values() { return values_; }
  Values& factor(std::size_t index) { return factor_values_.at(index); }

  std::string id;
  std::string frequency = "D";
  Day start = day_of(2021, 1, 4);

 private:
  int known_;
  Values truth_;
  Values values_;
  std::deque<Values> factor_values_;
  std::vector<emmsp::Factor> factors_;
};

/// A seeded value from 0 to 1 for each position.
inline double chance_at(int position, unsigned seed) {
  std::uint64_t bits = (std::uint64_t{seed} << 32 | static_cast<std::uint32_t>(position)) + 1;
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 29) * 0x9E3779B97F4A7C15U;
  return static_cast<double>(bits >> 44) / (1 << 20);
}

inline double weekly_shape(int t) { return t % 7 == 5 ? 1.5 : 1; }

}  // namespace samples
