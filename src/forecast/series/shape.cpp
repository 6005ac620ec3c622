#include "forecast/series/shape.hpp"

#include <algorithm>
#include <cmath>

#include "forecast/series/parameters.hpp"

namespace emmsp::forecasting {

Sign orientation_of(std::span<const double> values) {
  Sign sign;
  int along = 0;
  int against = 0;
  for (int t = 0; t < std::ssize(values); ++t) {
    if (!std::isfinite(values[t]) || values[t] == 0) continue;
    if (sign.value == 0) sign = values[t] > 0 ? Sign{1, 0} : Sign{-1, t + 1};
    ++(values[t] * sign.value > 0 ? along : against);
    if (against <= majority_to_turn * along) continue;
    std::swap(along, against);
    sign = {-sign.value, t + 1};
  }
  return sign.value == 0 ? Sign{1, 0} : sign;
}

Sign direction_of(std::span<const double> values) {
  Sign direction;
  int side = 0;
  int moves = 0;
  double last = values.front();
  for (int t = 1; t < std::ssize(values); ++t) {
    if (!std::isfinite(values[t]) || values[t] == last) continue;
    const int move = values[t] > last ? 1 : -1;
    if (move == -side) return {0, direction.value != 0 ? t + 1 : 0};
    const bool may_be_slip =
        direction.value != 0 &&
        std::abs(values[t] - last) > ranges_in_slip * std::abs(last - values.front());
    if (may_be_slip && t + 1 == std::ssize(values)) return {0, t + 1};
    if (may_be_slip) direction.since = t + 2;
    side = move;
    last = values[t];
    // A fall toward 0 that chance made would end the series, so it needs one more move.
    if (++moves == moves_for_direction + (side * values.front() < 0 ? 1 : 0))
      direction = {side, t + 1};
  }
  return direction;
}

Launch::Launch(std::span<const double> values) {
  const int end = static_cast<int>(values.size());
  int idle = 0;
  for (; position < end && !(std::isfinite(values[position]) && values[position] != 0);
       ++position) {
    idle += values[position] == 0 ? 1 : 0;
  }
  from = until = end + 1;
  int sales = 0;
  for (int t = position + 1, pause = 0; t < end; ++t) {
    if (!std::isfinite(values[t])) continue;
    pause = values[t] == 0 ? pause + 1 : 0;
    sales += values[t] != 0 ? 1 : 0;
    if (idle <= pauses_in_idle_start * std::max(pause, shortest_history / pauses_in_idle_start)) {
      until = t + 1;
      return;
    }
    // At a steady rate, this is the chance that all the later sales would lie after the first.
    const double span = t - position;
    if (from > end && span + 1 >= values_for_launch &&
        std::pow(span / (span + idle), sales) < chance_of_launch)
      from = t + 1;
  }
}

void OneSidedness::see(double value, bool is_expected) {
  ++seen_;
  if (!std::isfinite(value) || has_crossed_) return;
  const bool is_negative = value < 0;
  (is_negative ? below_ : above_) += std::abs(value);
  if (!is_negative && negatives_ == 0) return;
  has_crossed_ = is_negative && (was_negative_ || is_expected);
  was_negative_ = is_negative;
  negatives_ += is_negative ? 1 : 0;
  // The latest value may be the first of many.
  const bool holds = !is_negative && seen_ >= values_for_returns &&
                     negatives_ <= 1 + most_returns_share * seen_ &&
                     below_ <= most_returned_share * above_;
  if (holds != (changes_.size() % 2 == 0)) changes_.push_back(seen_);
}

bool OneSidedness::holds_at(int n) const {
  return (std::ranges::upper_bound(changes_, n) - changes_.begin()) % 2 == 0;
}

}  // namespace emmsp::forecasting
