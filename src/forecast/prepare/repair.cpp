#include "forecast/prepare/repair.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <utility>
#include "forecast/prepare/parameters.hpp"
#include "forecast/series/parameters.hpp"

namespace emmsp::forecasting {
namespace {

/// The N-th largest of the values seen.
template <std::size_t N>
class NthLargest {
 public:
  NthLargest() { largest_.fill(-std::numeric_limits<double>::infinity()); }

  [[nodiscard]] double value() const { return largest_[0]; }

  void see(double value) {
    if (value <= largest_[0]) return;
    std::size_t place = 0;
    for (; place + 1 < N && largest_[place + 1] < value; ++place) {
      largest_[place] = largest_[place + 1];
    }
    largest_[place] = value;
  }

 private:
  std::array<double, N> largest_{};  ///< Ascending.
};

/// Judges readings in time order. Ranks rather than extremes set its limits, so that one earlier
/// wild reading does not excuse the next.
class WildTest {
 public:
  /// `before` is the previous value as it came, and `repaired` the same after repair.
  /// `stand_in` would replace the value. A value near it is the cycle's own, however far it jumps.
  bool is_lone_wild(double value, double before, double repaired, double stand_in, bool may_judge) {
    const bool wild = may_judge && seen_ >= moves_before_judging &&
                      (-value > lows_.value() || value > highs_.value()) && jumps_.value() > 0 &&
                      std::abs(value - repaired) > outlier_jumps * jumps_.value() &&
                      std::abs(value - stand_in) > jumps_.value();
    run_ = wild ? run_ + 1 : 0;
    lows_.see(-value);
    highs_.see(value);
    jumps_.see(std::abs(value - before));
    seen_ += value != before ? 1 : 0;
    return wild && run_ <= longest_run_of_outliers;
  }

 private:
  NthLargest<rank_of_extreme> lows_;  ///< Negated.
  NthLargest<rank_of_extreme> highs_;
  NthLargest<rank_of_large_jump> jumps_;
  int seen_ = 0;  ///< Jumps other than 0.
  int run_ = 0;
};

double guess_missing(std::span<const double> values, int t, int last_real, int period) {
  if (period == 1 || t < period) return values[t - 1];
  // Deeper into a gap, the value a period back holds the change already.
  const bool adds_change = last_real >= period && t - period <= last_real;
  return values[t - period] + (adds_change ? values[last_real] - values[last_real - period] : 0);
}

/// What a reading's jump is measured from: the value before. After a gap that is only a guess, so
/// the value a period back serves where it is nearer.
double jump_base(std::span<const double> values, int t, int last_real, int period) {
  const double before = values[std::max(t - 1, 0)];
  if (last_real >= t - 1 || t < period) return before;
  const double seasonal = values[t - period];
  return std::abs(values[t] - seasonal) < std::abs(values[t] - before) ? seasonal : before;
}

/// Finds the earliest reading, a few whole cycles from `t`, that goes a good part of the way from
/// the stand-in or the value before to the one at `t`. Returns its position, or -1. `originals` are
/// the readings that have been replaced.
int find_recurrence(std::span<const double> values, int t, double stand_in,
                    std::span<const int> cycles, const std::map<int, double>& originals) {
  int earliest = -1;
  for (const std::int64_t cycle : cycles) {
    for (int turns = -cycles_for_recurrence; turns <= cycles_for_recurrence; ++turns) {
      if (turns == 0 || t + turns * cycle < 0 || t + turns * cycle >= std::ssize(values)) continue;
      const auto other = static_cast<int>(t + turns * cycle);
      const auto original = originals.find(other);
      const double reading = original != originals.end() ? original->second : values[other];
      const auto goes_from = [&](double base) {
        return (reading - base) / (values[t] - base) > recurring_share;
      };
      const bool is_like = goes_from(stand_in) || goes_from(values[t - 1]);
      if (is_like && (earliest < 0 || other < earliest)) earliest = other;
    }
  }
  return earliest;
}

}  // namespace

Repairs repair(std::span<double> values, const RepairRules& rules) {
  const int period = rules.period;
  Repairs repairs;
  std::map<int, double> originals;
  WildTest test;
  double before = values[0];
  double lowest = before;
  double highest = before;
  int last_real = 0;
  for (int t = 0; t < static_cast<int>(values.size()); ++t) {
    const double value = values[t];
    if (!std::isfinite(value)) {
      before = values[t] = std::clamp(guess_missing(values, t, last_real, period), lowest, highest);
      continue;
    }
    const bool may_judge = t >= period;
    const double stand_in = values[std::max(t - period, 0)];
    if (rules.replaces_wild &&
        test.is_lone_wild(value, before, jump_base(values, t, last_real, period), stand_in,
                          may_judge)) {
      const int recurrence = find_recurrence(values, t, stand_in, rules.cycles, originals);
      if (recurrence > t) repairs.since = std::max(repairs.since, recurrence + 1);
      if (recurrence < 0) {
        originals[t] = std::exchange(values[t], stand_in);
        repairs.replaced.push_back(t);
      }
    }
    before = value;
    lowest = std::min(lowest, values[t]);
    highest = std::max(highest, values[t]);
    last_real = t;
  }
  return repairs;
}

void interpolate_gaps(std::span<double> values) {
  for (int t = 1, last_real = 0; t < std::ssize(values); ++t) {
    if (!std::isfinite(values[t])) continue;
    for (int gap = last_real + 1; gap < t; ++gap) {
      values[gap] =
          std::lerp(values[last_real], values[t], 1.0 * (gap - last_real) / (t - last_real));
    }
    last_real = t;
  }
}

int absorb_jumps(std::span<double> values) {
  int end = 0;
  double largest = 0;
  for (int t = 1, moves = 0; t < std::ssize(values); ++t) {
    const double jump = values[t] - values[t - 1];
    if (moves + 1 >= moves_for_direction && std::abs(jump) > outlier_jumps * largest) {
      const double excess = jump - (values[t - 1] - values[0]) / (t - 1);
      for (double& earlier : values.first(t)) earlier += excess;
      end = t + 1;
    }
    largest = std::max(largest, std::abs(jump));
    moves += jump != 0 ? 1 : 0;
  }
  return end;
}

}  // namespace emmsp::forecasting
