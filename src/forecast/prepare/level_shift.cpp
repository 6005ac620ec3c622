#include "forecast/prepare/level_shift.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace emmsp::forecasting {
namespace {

double largest_jump(std::span<const double> values) {
  double largest = 0;
  for (std::size_t t = 1; t < values.size(); ++t) {
    largest = std::max(largest, std::abs(values[t] - values[t - 1]));
  }
  return largest;
}

/// Steady growth also leaves the range of the history, so an unusual jump is needed too.
bool has_fresh_shift(std::span<const double> values, int period) {
  const int n = static_cast<int>(values.size());
  if (n < 15) return false;
  const int fresh = std::min(std::max(period, 12), n / 3);
  const auto history = values.first(n - fresh).last(std::min(n - fresh, std::max(8 * period, 200)));
  const auto [lowest, highest] = std::minmax_element(history.begin(), history.end());
  const double excess = std::max(*lowest - values.back(), values.back() - *highest);
  const double range = *highest - *lowest;
  const double jump = largest_jump(values.last(fresh + 1));
  const double usual_jump = largest_jump(history);
  return (excess > range / 4 && jump > 2 * usual_jump) || (excess > range && jump > usual_jump);
}

}  // namespace

void warn_of_level_shift(const Prepared& data, int period, const Notes& notes) {
  if (!data.ends_wild && !has_fresh_shift(data.values, period)) return;
  notes.add(Note::Kind::level_shift,
            "the last values lie far outside the history; if this level shift lasts, the forecast "
            "may revert too soon (" +
                notes.option("the naive model", "model", "naive") + " keeps the level)");
}

}  // namespace emmsp::forecasting
