// Finds values such as -999, which loggers and databases write where a value is missing.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "grid/options.hpp"

namespace emmsp::grid {

/// Whether a value is one of the usual ones. It may still be real.
bool may_be_sentinel(double value);

/// The range of a series' other values. NaN fails every comparison, so gaps are ignored.
struct ValueRange {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  std::size_t count = 0;

  void add(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
    count += std::isnan(value) ? 0 : 1;
  }
};

/// Judges possible sentinels by the other values of their series, and counts them for the notes.
class Sentinels {
 public:
  /// `are_amounts` is for records such as sales, among which -999 may well be a refund.
  Sentinels(const GridOptions& options, bool are_amounts)
      : options_(options), are_amounts_(are_amounts) {}

  /// Whether a value lies so far from the others that it means "missing".
  bool means_missing(double value, ValueRange others);

  /// Replaces those among one series' values with NaN.
  void remove_from(std::span<double> values);

  /// Says which were taken as missing, and warns of those that were kept but stand apart.
  [[nodiscard]] std::vector<Message> notes() const;

 private:
  enum class Reason { missing, apart, alone };

  const GridOptions& options_;
  bool are_amounts_;
  std::map<std::pair<Reason, double>, std::size_t> counts_;
};

}  // namespace emmsp::grid
