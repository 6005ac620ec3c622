#include "forecast/members/seasonal.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace emmsp::forecasting {

SeasonalIndex::SeasonalIndex(std::span<const double> values, int period) : index_(period) {
  const auto [lowest, highest] = std::minmax_element(values.begin(), values.end());
  is_ratio_ = *lowest > 0.01 * std::abs(*highest);

  // The trend is a centred moving average. Its sum is kept relative to one value, so that a large
  // offset costs no digits and a constant series has no season at all.
  const int half = period / 2;
  const int end = static_cast<int>(values.size()) - half;
  const int begin = std::max(half, end - 4 * period);
  const double base = values.back();
  const double end_discount = period % 2 == 0 ? 0.5 : 0;
  double sum = 0;
  for (int t = begin - half; t < begin + half; ++t) sum += values[t] - base;
  for (int t = begin, phase = begin % period; t < end; ++t) {
    const double first = values[t - half] - base;
    const double last = values[t + half] - base;
    sum += last;
    const double trend = base + (sum - end_discount * (first + last)) / period;
    index_[phase] += is_ratio_ ? values[t] / trend : values[t] - trend;
    sum -= first;
    if (++phase == period) phase = 0;
  }
  for (int t = begin; t < begin + period; ++t) {
    const int cycles = (end - t + period - 1) / period;
    index_[t % period] /= cycles;
  }
  const double mean = std::accumulate(index_.begin(), index_.end(), 0.0) / period;
  for (double& value : index_) value = is_ratio_ ? value / mean : value - mean;
}

void SeasonalIndex::remove(std::span<const double> values, std::span<double> adjusted) const {
  for (std::size_t cycle = 0; cycle < values.size(); cycle += index_.size()) {
    const std::size_t count = std::min(index_.size(), values.size() - cycle);
    for (std::size_t phase = 0; phase < count; ++phase) {
      const double value = values[cycle + phase];
      adjusted[cycle + phase] = is_ratio_ ? value / index_[phase] : value - index_[phase];
    }
  }
}

void SeasonalIndex::restore(int n, std::span<double> forecast, std::span<double> spread) const {
  for (std::size_t h = 0, phase = n % index_.size(); h < forecast.size(); ++h) {
    forecast[h] = is_ratio_ ? forecast[h] * index_[phase] : forecast[h] + index_[phase];
    if (is_ratio_) spread[h] *= index_[phase];
    if (++phase == index_.size()) phase = 0;
  }
}

}  // namespace emmsp::forecasting
