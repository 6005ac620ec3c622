// How much more than its median a step's mean gains from its effects.
#pragma once

#include <algorithm>
#include <vector>

#include "forecast/effects/parameters.hpp"

namespace emmsp::forecasting {

/// A robust fit to logarithms finds an effect's median, and a promotion's sales scatter far above
/// that. So this regresses each ordinary value, as a multiple of the level before it, on the rise.
class MeanGain {
 public:
  explicit MeanGain(double memory) : least_rate_(2 / (1 + memory)) {}

  /// `ordinary` is in units of the series' mean.
  void see(double ordinary, double rise) {
    if (seen_ >= fewest_used_rows)
      points_.push_back({rise, (ordinary + least_lift) / (level_ + least_lift)});
    level_ += std::max(least_rate_, 1 / ++seen_) * (ordinary - level_);
  }

  /// Call it after the last value.
  void fit() {
    const auto count = static_cast<double>(points_.size());
    double mean_ratio = 0;
    for (const auto& [rise, ratio] : points_) {
      usual_rise_ += rise / count;
      mean_ratio += ratio / count;
      highest_rise_ = std::max(highest_rise_, rise);
    }
    double squares = 0;
    double products = 0;
    double scatter = 0;
    for (const auto& [rise, ratio] : points_) {
      const double product = (rise - usual_rise_) * (ratio / mean_ratio - 1);
      squares += (rise - usual_rise_) * (rise - usual_rise_);
      products += product;
      scatter += product * product;
    }
    if (squares == 0) return;
    // The slope is shrunk by its standard error, which allows for the scatter's growing with the
    // rise.
    const double prior = mean_slope_deviation * mean_slope_deviation;
    slope_ = products / squares * prior / (prior + scatter / (squares * squares));
  }

  [[nodiscard]] float at(double rise) const {
    const double gain = 1 + slope_ * (std::min(rise, highest_rise_) - usual_rise_);
    return static_cast<float>(std::clamp(gain, 1 / largest_mean_gain, largest_mean_gain));
  }

 private:
  struct Point {
    double rise;
    double ratio;
  };

  double least_rate_;
  double level_ = 0;
  double seen_ = 0;
  std::vector<Point> points_;
  double usual_rise_ = 0;
  double highest_rise_ = 0;
  double slope_ = 0;
};

}  // namespace emmsp::forecasting
