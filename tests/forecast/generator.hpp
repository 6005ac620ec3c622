// Draws ordinary series whose true course is known, the same with every standard library.
#pragma once

#include <chrono>
#include <functional>
#include <string_view>

#include "samples.hpp"

namespace samples {

class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  double between(double low, double high) {
    return low + (high - low) * (engine_() + 0.5) / 0x1p32;
  }
  int whole(int low, int high) { return static_cast<int>(std::floor(between(low, high + 1))); }
  bool chance(double share) { return between(0, 1) < share; }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(between(0, 1)));
    return radius * std::cos(between(0, 2 * std::numbers::pi));
  }

  /// Poisson's distribution.
  double count(double rate) {
    int events = -1;
    for (double time = 0; time < rate; ++events) time -= std::log(between(0, 1));
    return events;
  }

 private:
  std::mt19937 engine_;
};

/// A series' past and coming values, and the best forecast that there is for each of them.
struct Drawn {
  std::string_view frequency;
  std::chrono::local_days start;
  int known;
  Values values{};
  Values expected{};

  Drawn(Random& random, std::string_view step, int length)
      : frequency(step),
        start(std::chrono::year(random.whole(2010, 2018)) / random.whole(1, 12) / 1),
        known(length) {}

  /// `mean(t)` gives the expected values, and `around(mean)` a value near one.
  Drawn& fill(int horizon, const std::function<double(int)>& mean,
              const std::function<double(double)>& around) {
    for (int t = 0; t < known + horizon; ++t) {
      expected.push_back(mean(t));
      values.push_back(around(expected.back()));
    }
    return *this;
  }

  /// Of a daily series.
  [[nodiscard]] std::chrono::local_days day(int t) const { return start + std::chrono::days(t); }

  [[nodiscard]] emmsp::Series series() const {
    return {.values = std::span(values).first(known), .frequency = frequency, .start = start};
  }
};

inline std::function<double(double)> within(Random& random, double share) {
  return [&random, share](double mean) { return mean * (1 + share * random.normal()); };
}

inline std::function<double(double)> as_counts(Random& random) {
  return [&random](double rate) { return rate > 0 ? random.count(rate) : 0; };
}

inline std::vector<emmsp::Forecast> forecast_each(const std::vector<Drawn>& all,
                                                  const emmsp::Options& options) {
  std::vector<emmsp::Series> series;
  series.reserve(all.size());
  for (const Drawn& one : all) series.push_back(one.series());
  return emmsp::forecast(series, options);
}

}  // namespace samples
