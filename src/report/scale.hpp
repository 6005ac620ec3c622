// From values to positions along an axis, and to labels.
#pragma once

#include <limits>
#include <span>
#include <string>
#include <vector>

#include "report/chart.hpp"

namespace emmsp::report {

/// For reading, not for reuse: "12,346", "0.01235", "1.235e+18". Nothing if it is not finite.
std::string short_number(double value);

/// For a sentence: three digits, as in "34,200", or more if a `difference` would not show.
std::string round_number(double value, double difference = 0);

/// The range of the values that an axis can show.
struct AxisRange {
  bool log = false;
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  [[nodiscard]] bool can_show(double value) const;
  void include(double value);
  void include(std::span<const double> values);
};

class Scale {
 public:
  /// Widens `extent` at each end by the share `margin`, and to some width if it has none.
  Scale(const Axis& axis, AxisRange extent, double margin);

  /// 0 at the low end and 1 at the high end; NaN if the axis cannot show the value.
  [[nodiscard]] double share(double value) const;
  [[nodiscard]] double value_at(double share) const;

  /// The axis's own ticks within range, or about `count` round ones.
  [[nodiscard]] std::vector<Tick> ticks(int count) const;

 private:
  [[nodiscard]] std::vector<Tick> linear_ticks(int count) const;
  [[nodiscard]] std::vector<Tick> log_ticks(int count) const;

  AxisRange extent_;
  std::vector<Tick> given_;
  double least_step_;
  double low_ = 0;  // Both are logarithms on a log axis.
  double high_ = 1;
};

}  // namespace emmsp::report
