// An engine with its series, and the means to compare its slots with the oracle's forecasts.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "core/distribution.hpp"
#include "engine/oracle_members.hpp"

namespace emmsp::samples {

/// Every part of a filter is absent from some of them.
inline std::array<Filter, bank_filters> random_filters() {
  std::mt19937 random(3);
  const auto draw = [&] { return static_cast<double>(random()) / 4294967296.0; };
  const auto variance = [&](double most) {
    return random() % 3 == 0 ? 0 : most * std::pow(0.01, draw());
  };
  std::array<Filter, bank_filters> filters;
  for (Filter& filter : filters) {
    filter = {0.1 + draw(), variance(1), variance(0.05),     0.7 + 0.25 * draw(),
              variance(1),  variance(2), 0.3 + 0.6 * draw(), {}};
    for (auto& season : filter.seasons) season = {variance(100), variance(0.5), 3 * draw()};
    filter.patience = std::array{2.0F, 3.0F, 5.0F, 1e9F}[random() % 4];
  }
  for (std::size_t i = 0; i < filters.size(); i += 3) {
    filters[i].awaits_cycle = i % 2 == 0;
    filters[i].prior = -1.5F;
  }
  return filters;
}

class EnsembleFixture {
 public:
  explicit EnsembleFixture(std::vector<oracle::Repaired> all)
      : series(std::move(all)),
        histories_(histories_of(series)),
        engine_(histories_),
        ensemble(engine_) {}

  /// Give out all targets, and then call `make_room`.
  Target target(int index, int origin, int horizon) {
    return {index, origin, horizon, std::exchange(doubles_, doubles_ + Slot::size(horizon))};
  }
  void make_room() { ensemble.clear(std::exchange(doubles_, 0)); }

  [[nodiscard]] oracle::Distribution read(const Target& target) const {
    std::vector<double> slots = ensemble.slots();
    const Slot slot{&slots[target.place], target.horizon};
    if (!slot.has_forecast()) return {};
    oracle::Distribution read{std::vector<oracle::Step>(slot.horizon), slot.shift_belief(),
                              slot.shift_position(), slot.to_lower_level(), slot.to_higher_level()};
    for (int h = 0; h < slot.horizon; ++h) {
      for (int knot = 0; knot < knot_count; ++knot)
        read.steps[h].quantiles[knot] = slot.quantile(knot, h);
      read.steps[h].mean = slot.mean(h);
    }
    return read;
  }

  const std::vector<oracle::Repaired> series;

 private:
  static std::vector<engine::History> histories_of(const std::vector<oracle::Repaired>& all) {
    std::vector<engine::History> histories;
    histories.reserve(all.size());
    for (const auto& one : all) {
      histories.push_back({one.values, {}, {one.factors.begin(), one.factors.end()}, one.readings});
    }
    return histories;
  }

  std::vector<engine::History> histories_;
  engine::Engine engine_;
  std::int64_t doubles_ = 0;

 public:
  engine::EnsembleEngine ensemble;
};

/// The largest difference of any quantile or mean, as a share of the expected 95% interval's width
/// plus `unit`. Infinite if the sizes differ or a value is NaN.
inline double misfit(const oracle::Distribution& actual, const oracle::Distribution& expected,
                     double unit = 0) {
  if (actual.steps.size() != expected.steps.size()) return HUGE_VAL;
  double worst = 0;
  for (std::size_t h = 0; h < actual.steps.size(); ++h) {
    const auto& [quantiles, mean] = expected.steps[h];
    const double width = quantiles.back() - quantiles.front() + unit;
    const auto compare = [&](double a, double b) {
      worst = std::isnan(a - b) ? HUGE_VAL : std::max(worst, std::abs(a - b) / width);
    };
    compare(actual.steps[h].mean, mean);
    for (int i = 0; i < knot_count; ++i) compare(actual.steps[h].quantiles[i], quantiles[i]);
  }
  return worst;
}

}  // namespace emmsp::samples
