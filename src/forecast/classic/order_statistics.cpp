#include "forecast/classic/order_statistics.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace emmsp::forecasting {
namespace {

constexpr int keys_in_octave = 1024;
constexpr int last_key = 32 * keys_in_octave - 1;
constexpr int typical_key = 20 * keys_in_octave;
constexpr std::size_t few_finalists = 6;

/// A double's exponent and the first ten bits of its fraction, which order it to 0.1%.
int leading_bits(double value) {
  return static_cast<int>(std::bit_cast<std::uint64_t>(value) >> 42);
}

}  // namespace

void OrderStatistics::assign(std::span<const double> values, double typical) {
  values_ = values;
  keys_.resize(values.size());
  const int first = leading_bits(typical) - typical_key;
  std::transform(values.begin(), values.end(), keys_.begin(), [first](double value) {
    return static_cast<std::int16_t>(std::clamp(leading_bits(value) - first, 0, last_key));
  });
  // Most intervals' half-widths lie between the mean error and three times that.
  first_cuts_ = {cut_at(typical_key), cut_at(typical_key + 3 * keys_in_octave / 2)};
}

OrderStatistics::Cut OrderStatistics::cut_at(int key) const {
  constexpr std::size_t run = 32'768;  // Its count fits in a lane as narrow as a key.
  const auto pivot = static_cast<std::int16_t>(key);
  Cut cut{key, 0};
  for (std::size_t begin = 0; begin < keys_.size(); begin += run) {
    const std::size_t end = std::min(begin + run, keys_.size());
    std::uint16_t count = 0;
#pragma GCC unroll 4
    for (std::size_t i = begin; i < end; ++i)
      count += static_cast<std::uint16_t>(keys_[i] <= pivot);
    cut.count += count;
  }
  return cut;
}

void OrderStatistics::gather_between(Cut low, Cut high) {
  const auto above = static_cast<std::int16_t>(low.key);
  const auto up_to = static_cast<std::int16_t>(high.key);
  is_finalist_.resize(keys_.size());
  std::transform(keys_.begin(), keys_.end(), is_finalist_.begin(), [=](std::int16_t key) {
    return static_cast<std::uint8_t>(static_cast<int>(key > above) &
                                     static_cast<int>(key <= up_to));
  });
  finalists_.resize(high.count - low.count);
  std::size_t next = 0;
  for (double& finalist : finalists_) {
    const void* found = std::memchr(&is_finalist_[next], 1, is_finalist_.size() - next);
    next = static_cast<const std::uint8_t*>(found) - is_finalist_.data();
    finalist = values_[next++];
  }
}

double OrderStatistics::at(std::size_t rank) {
  Cut low{-1, 0};
  Cut high{last_key, keys_.size()};
  const auto narrow = [&](Cut cut) {
    if (cut.key > low.key && cut.key < high.key) (cut.count < rank ? low : high) = cut;
  };
  for (const Cut cut : first_cuts_) narrow(cut);
  while (high.count - low.count > few_finalists && high.key - low.key > 1) {
    // Interpolate, but keep off the ends, so that a wrong guess still gains ground.
    const double share = (static_cast<double>(rank - low.count) - 0.5) / (high.count - low.count);
    const double keys = (high.key - low.key - 1) * std::clamp(share, 0.1, 0.9);
    narrow(cut_at(low.key + 1 + static_cast<int>(keys)));
  }
  gather_between(low, high);
  const auto wanted = finalists_.begin() + static_cast<std::ptrdiff_t>(rank - low.count - 1);
  std::nth_element(finalists_.begin(), wanted, finalists_.end());
  return *wanted;
}

}  // namespace emmsp::forecasting
