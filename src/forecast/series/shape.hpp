// What the order and the signs of a series' values say about its kind. Each answer for a history
// comes with the least length of history that gives the same one, so that a backtest knows which
// of its origins can share a preparation.
#pragma once

#include <span>
#include <vector>

namespace emmsp::forecasting {

struct Sign {
  int value = 0;
  int since = 0;
};

/// 1 or -1: that of the first value other than 0, until the values of the other sign far outnumber
/// its own. The members see the values times this, so a negated series gets the negated forecast.
Sign orientation_of(std::span<const double> values);

/// 1 if the values have risen several times and never fallen, -1 if the reverse, and else 0.
Sign direction_of(std::span<const double> values);

/// A run of zeros before the first sale that is far too long to be a pause between sales.
struct Launch {
  int position = 0;  ///< Of the first sale.
  int from = 0;      ///< The zeros are no history for the origins from here...
  int until = 0;     ///< ...and before here.

  explicit Launch(std::span<const double> values);
  [[nodiscard]] bool holds_at(int origin) const { return origin >= from && origin < until; }
};

/// Tells for each length of history whether the series keeps to one side of 0. A few small values
/// on the other side, each alone, are returns or refunds, and do not count against that.
class OneSidedness {
 public:
  /// Takes the next value, as a distance above 0. NaN is a gap. One that `is_expected` is no
  /// return.
  void see(double value, bool is_expected);
  [[nodiscard]] bool holds_at(int n) const;

 private:
  std::vector<int> changes_;  ///< The lengths at which the answer changes. At first it is yes.
  int seen_ = 0;
  int negatives_ = 0;
  double above_ = 0;
  double below_ = 0;
  bool was_negative_ = false;
  bool has_crossed_ = false;
};

}  // namespace emmsp::forecasting
