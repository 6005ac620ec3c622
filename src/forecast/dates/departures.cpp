#include "forecast/dates/departures.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include "forecast/dates/parameters.hpp"

namespace emmsp::forecasting {
namespace {

/// A deviation that a few special days do not inflate. It also looks at the tail, so that sparse or
/// spiky data does not pass for quiet data with many special days.
template <class ValueAt>
double robust_deviation(int count, const ValueAt& value_at) {
  std::vector<double> sizes;
  double squares = 0;
  for (int i = 0; i < count; ++i) {
    const double value = value_at(i);
    if (std::isnan(value)) continue;
    sizes.push_back(std::abs(value));
    squares += value * value;
  }
  if (sizes.empty()) return 0;
  const auto quantile = [&](double share) {
    const auto place =
        sizes.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(sizes.size()));
    std::nth_element(sizes.begin(), place, sizes.end());
    return *place;
  };
  const double overall = std::sqrt(squares / static_cast<double>(sizes.size()));
  const double from_median = quantile(0.5) / normal_median_size;
  return std::max(from_median > least_median_share * overall ? from_median : overall,
                  quantile(large_size_share) / normal_large_size);
}

}  // namespace

Departures::Departures(std::vector<double> departures) : left_(std::move(departures)) {
  const double limit =
      deviations_for_correlation * robust_deviation(count(), [&](int i) { return left_[i]; });
  double products = 0;
  double squares = 0;
  for (int i = 1; i < count(); ++i) {
    if (std::isnan(left_[i] + left_[i - 1])) continue;
    const double now = std::clamp(left_[i], -limit, limit);
    products += now * std::clamp(left_[i - 1], -limit, limit);
    squares += now * now;
  }
  // The best guess at one value of a first-order autoregression from the two beside it.
  const double correlation =
      squares > 0 ? std::clamp(products / squares, 0.0, most_neighbor_correlation) : 0;
  neighbor_share_ = correlation / (1 + correlation * correlation);
  noise_ = robust_deviation(count(), [&](int i) { return innovation(i); });
}

double Departures::innovation(int stretch) const {
  if (stretch >= count()) return std::numeric_limits<double>::quiet_NaN();
  const auto beside = [&](int i) {
    return i >= 0 && i < count() && !std::isnan(left_[i]) ? left_[i] : 0;
  };
  return left_[stretch] - neighbor_share_ * (beside(stretch - 1) + beside(stretch + 1));
}

void Departures::InnovationSums::add(double innovation) {
  if (std::isnan(innovation)) return;
  count += 1;
  sum += innovation;
  squares += innovation * innovation;
}

Departures::InnovationSums Departures::evidence(const DateEffect& occasion) const {
  InnovationSums evidence;
  for (const int stretch : occasion.stretches) {
    if (stretch >= occasion.learnt_from) evidence.add(innovation(stretch));
  }
  return evidence;
}

void Departures::refit(DateEffect& occasion) {
  const InnovationSums seen = evidence(occasion);
  if (seen.count == 0) return;
  change_effect(occasion,
                (seen.sum - occasion.penalty * occasion.effect) / (seen.count + occasion.penalty));
}

void Departures::withdraw(DateEffect& occasion) { change_effect(occasion, -occasion.effect); }

void Departures::change_effect(DateEffect& occasion, double change) {
  occasion.effect += change;
  for (const int stretch : occasion.stretches) {
    if (stretch < count()) left_[stretch] -= change;
  }
}

}  // namespace emmsp::forecasting
