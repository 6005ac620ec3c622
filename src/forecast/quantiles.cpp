#include "forecast/quantiles.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>

namespace emmsp::forecasting {
namespace {

constexpr int most_degrees = 60;

/// The exponent and four more bits, which ascend with the value in 16 steps to an octave.
int leading_bits(double value) {
  return static_cast<int>(std::bit_cast<std::uint64_t>(value) >> 48);
}

/// P(|T| < sqrt(degrees) * tan(angle)), a finite series for whole degrees of freedom.
double student_mass(double angle, int degrees) {
  const double cosine = std::cos(angle);
  const bool is_odd = degrees % 2 == 1;
  double term = is_odd ? cosine : 1;
  double sum = 0;
  for (int power = is_odd ? 1 : 0; power <= degrees - 2; power += 2) {
    sum += term;
    term *= cosine * cosine * (power + 1) / (power + 2);
  }
  return is_odd ? (angle + std::sin(angle) * sum) * 2 / std::numbers::pi : std::sin(angle) * sum;
}

double student_quantile(double level, int degrees) {
  double low = 0;
  double high = std::numbers::pi / 2;
  for (int halving = 0; halving < 40; ++halving) {
    const double middle = (low + high) / 2;
    (student_mass(middle, degrees) < level / 100 ? low : high) = middle;
  }
  return std::sqrt(degrees) * std::tan((low + high) / 2);
}

}  // namespace

void OrderStatistics::assign(std::span<const double> values, double typical) {
  values_ = values;
  bins_.resize(values.size());
  const int first = leading_bits(typical) - 11 * 16;  // The bins reach five octaves above it.
  std::transform(values.begin(), values.end(), bins_.begin(), [first](double value) {
    return static_cast<std::uint8_t>(std::clamp(leading_bits(value) - first, 0, 255));
  });
  counts_.fill(0);
  for (const std::uint8_t bin : bins_) ++counts_[bin];
}

double OrderStatistics::at(std::size_t rank) {
  int bin = 255;
  std::size_t below = values_.size() - counts_[bin];
  while (below >= rank) below -= counts_[--bin];

  finalists_.resize(counts_[bin]);
  std::size_t next = 0;
  for (double& finalist : finalists_) {
    const void* found = std::memchr(&bins_[next], bin, bins_.size() - next);
    next = static_cast<const std::uint8_t*>(found) - bins_.data();
    finalist = values_[next++];
  }
  const auto wanted = finalists_.begin() + static_cast<std::ptrdiff_t>(rank - below - 1);
  std::nth_element(finalists_.begin(), wanted, finalists_.end());
  return *wanted;
}

StudentTable::StudentTable(std::span<const double> levels) {
  for (const double level : levels) {
    for (int degrees = 1; degrees <= most_degrees; ++degrees) {
      quantiles_.push_back(student_quantile(level, degrees));
    }
  }
}

double StudentTable::at(std::size_t level, int degrees) const {
  return quantiles_[level * most_degrees + std::clamp(degrees, 1, most_degrees) - 1];
}

}  // namespace emmsp::forecasting
