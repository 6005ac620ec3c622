// A small weighted sample in each lane, and its quantiles. Every lane takes the same steps whatever
// its values, so a CPU sorts a vector of samples at once and a GPU's threads never diverge.
#pragma once

#include "core/distribution.hpp"
#include "device/order_statistics.hpp"

namespace emmsp::fit {

class WeightedSamples {
 public:
  using Doubles = device::Lanes<double>;

  /// A sample's value i is at cells[2 * i * pitch], and its weight one pitch further.
  KOKKOS_FUNCTION WeightedSamples(double* cells, int pitch, int size)
      : cells_(cells), pitch_(pitch), size_(size) {}

  /// `Value` is double for one lane, or Doubles for all from lane 0 on. A value that is not a
  /// number leaves its place empty, which sorts last.
  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION void set(int lane, int i, const Value& value, double weight) const {
    const auto is_number = value == value;  // NOLINT(misc-redundant-expression)
    device::store_as<Value>(values(i) + lane, is_number ? value : device::infinity - Value{});
    device::store_as<Value>(weights(i) + lane, is_number ? weight - Value{} : Value{});
  }

  /// Batcher's merge exchange, a sorting network for any size.
  KOKKOS_FUNCTION void sort() const {
    int top = 1;
    while (2 * top < size_) top *= 2;
    for (int run = top; run > 0; run /= 2) {
      exchange_runs(0, run, run);
      for (int reach = top; reach > run; reach /= 2) exchange_runs(run, run, reach - run);
    }
  }

  /// Of sorted samples: writes the knots and then the mean, which is not a number for an empty one.
  /// Each value stands at the middle of its weight, and the knots between those are interpolated.
  KOKKOS_FUNCTION void summarize(Doubles* results) const {
    const Doubles least = device::load(values(0));
    Doubles total{};
    Doubles above_least{};
    Doubles value = least;
    for (int i = 0; i < size_; ++i) {
      const Doubles weight = device::load(weights(i));
      // Empty places repeat the largest value.
      value = weight > 0 ? device::load(values(i)) : value;
      device::store(values(i), value);
      device::store(weights(i), total + weight / 2);
      total += weight;
      above_least += weight * (value - least);
    }
    int first = 0;
    EMMSP_UNROLL
    for (int knot = 0; knot < knot_count; ++knot)
      results[knot] = quantile(knot_probability(knot) * total, first);
    results[knot_count] = least + above_least / total;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION double* values(int i) const { return cells_ + 2 * i * pitch_; }
  KOKKOS_FORCEINLINE_FUNCTION double* weights(int i) const { return values(i) + pitch_; }

  /// Orders each place of every other run from `first` on with the place `distance` after it.
  KOKKOS_FORCEINLINE_FUNCTION void exchange_runs(int first, int run, int distance) const {
    for (int i = first; i + distance < size_; i += ((i + 1) & (run - 1)) == 0 ? run + 1 : 1) {
      const Doubles low = device::load(values(i));
      const Doubles high = device::load(values(i + distance));
      const Doubles low_weight = device::load(weights(i));
      const Doubles high_weight = device::load(weights(i + distance));
      // Of equal values the heavier comes first, so that the order does not depend on the network.
      const Doubles if_equal = device::larger(low_weight, high_weight);
      const Doubles first_weight = low < high ? low_weight : (high < low ? high_weight : if_equal);
      device::store(values(i), device::smaller(low, high));
      device::store(values(i + distance), device::larger(low, high));
      device::store(weights(i), first_weight);
      device::store(weights(i + distance), first_weight == low_weight ? high_weight : low_weight);
    }
  }

  /// The weights have become their middles. The search moves `first` on for a higher quantile's.
  KOKKOS_FORCEINLINE_FUNCTION Doubles quantile(const Doubles& weight, int& first) const {
    // A long sample is first narrowed down to the places where some lane's quantile may lie.
    constexpr int stride = 8;
    const auto past = [&](int i) { return weight - device::load(weights(i)); };
    while (first + stride < size_ && device::largest_lane<double>(-past(first + stride)) <= 0)
      first += stride;
    int end = first + stride;
    while (end < size_ && device::largest_lane<double>(past(end)) >= 0) end += stride;

    Doubles low = device::load(values(first));
    Doubles low_middle = device::load(weights(first));
    Doubles high = low;
    Doubles high_middle = low_middle;
    for (int i = first; i < device::smaller(end, size_); ++i) {
      const int next = device::smaller(i + 1, size_ - 1);
      const auto is_past = device::load(weights(i)) <= weight;
      low = is_past ? device::load(values(i)) : low;
      low_middle = is_past ? device::load(weights(i)) : low_middle;
      high = is_past ? device::load(values(next)) : high;
      high_middle = is_past ? device::load(weights(next)) : high_middle;
    }
    return high > low ? low + (weight - low_middle) / (high_middle - low_middle) * (high - low)
                      : low;
  }

  double* cells_;
  int pitch_;
  int size_;
};

}  // namespace emmsp::fit
