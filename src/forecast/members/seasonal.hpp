// Classical decomposition over the last four periods, for the seasonally adjusted member.
#pragma once

#include <span>
#include <vector>

namespace emmsp::forecasting {

class SeasonalIndex {
 public:
  SeasonalIndex() = default;
  /// Needs two and a half periods of values.
  SeasonalIndex(std::span<const double> values, int period);

  /// Writes `values` without their season.
  void remove(std::span<const double> values, std::span<double> adjusted) const;

  /// Puts the season back into a forecast that starts after n values.
  void restore(int n, std::span<double> forecast, std::span<double> spread) const;

 private:
  std::vector<double> index_;
  bool is_ratio_ = false;  ///< The season multiplies rather than adds.
};

}  // namespace emmsp::forecasting
