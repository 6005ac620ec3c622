// The logarithm and the exponential of all lanes at once, of floats or of doubles. The C library
// takes one value a call, which on a CPU would cost more than all the work around it.
#pragma once

#include <cmath>
#include <cstdint>

#include "device/lanes.hpp"

namespace emmsp::device {

/// A floating-point type's layout, and the terms of each series that reach its precision.
template <class T>
struct SeriesTerms;

template <>
struct SeriesTerms<float> {
  using Word = std::int32_t;
  static constexpr int mantissa_bits = 23;
  static constexpr int of_logarithm = 5;
  static constexpr int of_exponential = 7;
  static constexpr float least_exponent = -80;
};

template <>
struct SeriesTerms<double> {
  using Word = std::int64_t;
  static constexpr int mantissa_bits = 52;
  static constexpr int of_logarithm = 11;
  static constexpr int of_exponential = 13;
  static constexpr double least_exponent = -600;
};

/// The logarithm of 2 comes in two parts. The first has so few bits that its products are exact.
inline constexpr double log_two_high = 0.693359375;
inline constexpr double log_two_low = -2.1219444005469058277e-4;

/// For positive, normal numbers.
template <class Vector>
KOKKOS_FORCEINLINE_FUNCTION Vector logarithm(const Vector& value) {
  using T = decltype(lane(value, 0));
  using Terms = SeriesTerms<T>;
  using Word = typename Terms::Word;
  constexpr Word unit = Word{1} << Terms::mantissa_bits;
  // value = near_one × 2^power, where near_one lies between √½ and √2.
  const auto bits = bits_as<Lanes<Word>>(value);
  const auto power = (bits - bits_as<Word>(static_cast<T>(0.70710678))) >> Terms::mantissa_bits;
  const auto near_one = bits_as<Vector>(bits - power * unit);
  // log((1 + s) / (1 - s)) = 2 (s + s³/3 + s⁵/5 + …)
  const Vector s = (near_one - 1) / (near_one + 1);
  Vector series{};
  EMMSP_UNROLL
  for (int term = Terms::of_logarithm - 1; term >= 0; --term)
    series = 2 / static_cast<T>(2 * term + 1) + s * s * series;
  // The low bits of this number hold whole numbers as they are.
  constexpr auto rounder = static_cast<T>(1.5 * unit);
  const Vector powers = bits_as<Vector>(power + bits_as<Word>(+rounder)) - rounder;
  return powers * static_cast<T>(log_two_high + log_two_low) + s * series;
}

/// For numbers whose result is finite. It is 0 below the type's least exponent, which keeps clear
/// of the subnormal numbers, on which a CPU is slow.
template <class Vector>
KOKKOS_FORCEINLINE_FUNCTION Vector exponential(const Vector& value) {
  using T = decltype(lane(value, 0));
  using Terms = SeriesTerms<T>;
  using Word = typename Terms::Word;
  constexpr Word unit = Word{1} << Terms::mantissa_bits;
  // Adding this rounds to a whole number, which the sum's low bits then hold.
  constexpr auto rounder = static_cast<T>(1.5 * unit);
  const Vector bounded = larger(value, splat(+Terms::least_exponent));
  const Vector rounded = bounded * static_cast<T>(1 / (log_two_high + log_two_low)) + rounder;
  const Vector powers = rounded - rounder;
  const Vector rest =
      (bounded - powers * static_cast<T>(log_two_high)) - powers * static_cast<T>(log_two_low);
  Vector series = splat(T{1});
  EMMSP_UNROLL
  for (int term = Terms::of_exponential; term > 0; --term)
    series = 1 + series * (rest * (1 / static_cast<T>(term)));
  const auto power = bits_as<Lanes<Word>>(rounded) - bits_as<Word>(+rounder);
  const auto result = bits_as<Vector>(bits_as<Lanes<Word>>(series) + power * unit);
  return value < +Terms::least_exponent ? Vector{} : result;
}

}  // namespace emmsp::device
