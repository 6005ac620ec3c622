// Factors that mark events, such as a promotion: they keep one value, but for a few points. The
// analog members can use a factor only where the past has it at the same phase, and the
// recent-value members not at all. So an event's effect is taken out for all of them, as a
// holiday's is.
#pragma once

#include <cmath>
#include <span>
#include <string_view>
#include <vector>

#include "forecast/series/input.hpp"

namespace emmsp::forecasting {

struct Flag {
  std::string_view name;
  std::span<const double> values;
  double usual = 0;
  double largest = 0;  ///< Of its distances from `usual` so far.

  /// Its distance from the usual value, as a share of the largest, and no more than twice that.
  [[nodiscard]] double at(int position) const {
    const bool is_known = position < std::ssize(values) && std::isfinite(values[position]);
    return is_known ? std::fmax(-2, std::fmin((values[position] - usual) / largest, 2)) : 0;
  }
};

/// The factors that are flags, judged by the positions from `begin` to `end`.
std::vector<Flag> flags_among(const Input& input, int begin, int end);

/// The position after the latest event that ended between `from` and `origin`, or `from`. Events
/// are rare, so a forecast must not wait to learn from one.
int end_of_latest_flag(const Input& input, int begin, int from, int origin);

/// Returns the effect of the flag at its largest. Takes it off the departures, and adds it to
/// `sizes`.
double fit_flag(const Flag& flag, std::span<double> departures, std::span<double> sizes);

}  // namespace emmsp::forecasting
