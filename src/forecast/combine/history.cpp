#include "forecast/combine/history.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/distribution.hpp"
#include "forecast/combine/parameters.hpp"

namespace emmsp::forecasting {

void CommonDivisor::see(double value) {
  if (value != last_) least_change_ = std::min(least_change_, std::abs(value - last_));
  last_ = value;
  value = std::abs(value);
  are_whole_ = are_whole_ && value == std::trunc(value);
  if (is_lost_ || value == 0) return;
  largest_ = std::max(largest_, value);
  const auto is_multiple = [&](double number, double of) {
    return std::abs(number - of * std::nearbyint(number / of)) <= grain_tolerance * largest_;
  };
  if (size_ == 0) size_ = value;
  if (!is_multiple(value, size_)) {
    // Euclid's algorithm magnifies rounding errors, so its result is fitted to the largest value.
    double divisor = size_;
    for (double rest = value; 2 * most_grains * rest > largest_;) {
      rest = std::abs(std::remainder(std::exchange(divisor, rest), rest));
    }
    divisor = largest_ / std::nearbyint(largest_ / divisor);
    is_lost_ = !is_multiple(value, divisor) || !is_multiple(size_, divisor);
    size_ = divisor;
  }
  is_lost_ = is_lost_ || largest_ > most_grains * size_;
}

void CommonDivisor::describe(Support& support, double scale) const {
  // Values such as 20 and 100 share a coarse divisor by chance. Counts also change by just one.
  const bool is_unit = !is_lost_ && (largest_ >= fewest_fine_grains * size_ ||
                                     std::nearbyint(least_change_ / size_) == 1);
  if (!is_unit || are_whole_) {
    support.grain = are_whole_ && scale == 1 ? (is_unit ? std::round(size_) : 1) : 0;
    return;
  }
  // Dividing by a whole number gives 12.34, where multiplying by 0.01 may give 12.340000000000002.
  const double parts = std::round(1 / size_);
  const bool divides_one = scale == 1 && std::abs(parts * size_ - 1) < grain_tolerance;
  support.grain = divides_one ? 1 : size_ * scale;
  support.grain_parts = divides_one ? parts : 1;
}

void HistorySummary::move_to(const Job& job, int n) {
  if (&job != job_) *this = {};
  job_ = &job;
  const Prepared& data = job.data;
  for (; seen_ < n; ++seen_) {
    if (!data.is_filled(seen_)) see(data.sign * job.input.values[data.offset + seen_]);
    if (seen_ > 0 && data.values[seen_] != data.values[seen_ - 1]) last_change_ = seen_;
  }
}

void HistorySummary::see(double value) {
  grain_.see(value);
  const bool is_first = real_values_++ == 0;
  if (is_first || value > highest_) {
    has_two_states_ = has_two_states_ && highest_ == 0;
    highest_ = value;
    visits_to_highest_ = 1;
  } else if (value == highest_ && last_ != value) {
    ++visits_to_highest_;
  }
  has_two_states_ = has_two_states_ && (value == 0 || value == highest_);
  moves_ += !is_first && value != last_ ? 1 : 0;
  last_ = value;
}

/// The mean absolute change since a while before the last one.
double HistorySummary::usual_change() const {
  const int first = std::max(last_change_ - changes_averaged, 0);
  double sum = 0;
  for (int t = first; t < last_change_; ++t) {
    sum += std::abs(job_->data.values[t + 1] - job_->data.values[t]);
  }
  return sum / std::max(seen_ - 1 - first, 1);
}

Support HistorySummary::support(const Options& options) const {
  const Prepared& data = job_->data;
  const auto prepared = [&](double value) {
    return std::clamp(value * data.scale, -largest_safe_value, largest_safe_value);
  };
  const Prepared::Limits limits = data.limits(seen_, options);
  Support support{.lowest = prepared(data.sign > 0 ? limits.lowest : -limits.highest),
                  .highest = prepared(data.sign > 0 ? limits.highest : -limits.lowest),
                  .usual_change = usual_change(),
                  .last = prepared(last_),
                  .is_negated = data.sign < 0};
  grain_.describe(support, data.scale);
  const bool is_on_or_off = has_two_states_ && moves_ > 0 && real_values_ >= values_for_two_states;
  if (visits_to_highest_ >= visits_to_ceiling || is_on_or_off) {
    support.highest = std::clamp(prepared(highest_), support.lowest, support.highest);
  }
  // An ordinary value is no reading, so only its sign can be bound, and only if effects multiply.
  const RegressedEffects& regressed = data.effects.regressed;
  const bool keeps_sign = regressed.multiplies && support.lowest >= 0;
  support.lowest_ordinary =
      regressed.empty() ? support.lowest : (keeps_sign ? 0 : -largest_safe_value);
  support.highest_ordinary = regressed.empty() ? support.highest : largest_safe_value;
  if (data.direction != 0) {
    support.direction = data.direction;
    support.last = std::clamp(support.last, support.lowest, support.highest);
    // By the rule of succession, the next move reverses with less than the outer knots' chance.
    support.surely_monotone = moves_ * outer_probability >= 1;
  }
  return support;
}

}  // namespace emmsp::forecasting
