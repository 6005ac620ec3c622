// How a series' changes correlate with themselves, and which lag stands out.
#pragma once

#include <vector>

namespace emmsp::forecasting {

class Correlogram {
 public:
  /// `changes` are centred, and are those between neighbouring blocks of `block` points.
  Correlogram(std::vector<double> changes, int block);

  /// How far the correlation stands above that of the lags around, which a bending trend lifts too.
  [[nodiscard]] double strength(int lag) const;

  /// The most significant lag from `first` to `last`, or 0 if chance could explain it.
  [[nodiscard]] int significant_lag(int first, int last) const;

  /// The shortest lag that does nearly as well as `best`: a day rather than a week.
  [[nodiscard]] int fundamental(int best) const;

 private:
  [[nodiscard]] int longest_lag() const { return static_cast<int>(r_.size()) - 1; }
  [[nodiscard]] double pairs(int lag) const { return static_cast<double>(changes_.size() - lag); }
  [[nodiscard]] double effective_pairs(int lag) const;
  [[nodiscard]] double significance(int lag, double pairs) const;
  [[nodiscard]] double comb(int lag, int multiples) const;
  [[nodiscard]] int whole_cycle(int lag, int best) const;

  std::vector<double> changes_;
  std::vector<double> r_;     ///< By lag.
  std::vector<double> sums_;  ///< Of r_ before each lag.
  int block_;
  double pairs_per_sample_ = 1;
};

}  // namespace emmsp::forecasting
